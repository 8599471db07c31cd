#include "core/scene/scene.hpp"

namespace forestlod {

size_t Scene::tree_count() const {
  size_t count = 0;
  for (const Stand& stand : stands) count += stand.trees.size();
  return count;
}

size_t Scene::triangle_count() const {
  size_t count = 0;
  for (const Stand& stand : stands) count += stand.trees.size() * count_triangles(stand.prototype);
  return count;
}

Digest Scene::digest() const {
  Digest all = digest_of(environment.digest(), terrain.mesh(), canopy, bodies);
  for (const Stand& stand : stands) all = digest_of(all, stand.digest, stand.trees);
  return all;
}

}  // namespace forestlod
