#include "core/scene/prototype_cache.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/base/stopwatch.hpp"
#include "core/tree/crown_shade.hpp"
#include "core/tree/grow/grow.hpp"

namespace forestlod {
namespace {

void scale_to_height(Prototype& prototype, float height_m) {
  const float factor = height_m / measure_bounds(prototype).height_m();
  for (Mesh& mesh : prototype.wood) {
    for (Vertex& vertex : mesh.vertices) vertex.position *= factor;
  }
  for (Leaf& leaf : prototype.leaves) {
    leaf.position *= factor;
    leaf.scale *= factor;
  }
  for (Joint& joint : prototype.joints) {
    joint = {joint.position * factor, joint.parent, joint.length_m * factor, joint.radius_m * factor};
  }
}

}  // namespace

Prototype grow_prototype(const TreeSpec& tree, int seed, size_t index, const TreeMaterials& materials) {
  Prototype prototype = grow_tree(std::get<Species>(tree.source), tree.grade,
                                  static_cast<uint64_t>(seed) + (uint64_t{index} << 32), materials);
  if (tree.height_m) scale_to_height(prototype, *tree.height_m);
  return prototype;
}

std::vector<Stand> PrototypeCache::stands(const TreeSpec& tree, int seed, size_t most_joints) {
  const Digest species = species_digest(std::get<Species>(tree.source));
  const auto key_of = [&](size_t index) {
    return digest_of(species, tree.grade, tree.height_m.value_or(0), seed, index, most_joints);
  };
  std::vector<Stand> stands(static_cast<size_t>(std::min(tree.prototypes, tree.count)));
  parallel_for(stands.size(), [&](size_t index) {
    const auto known = memory_.find(key_of(index));
    stands[index] =
        known != memory_.end() ? known->second : disk_.find<Stand>("prototypes", key_of(index)).value_or(Stand());
  });

  std::vector<size_t> missing;
  for (size_t index = 0; index < stands.size(); ++index) {
    if (stands[index].digest == Digest()) missing.push_back(index);
  }
  if (!missing.empty()) {
    const Stopwatch watch;
    const TreeMaterials materials = paint_materials(std::get<Species>(tree.source), tree.grade);
    const double paint_s = watch.seconds();
    parallel_for(missing.size(), [&](size_t job) {
      Prototype prototype = grow_prototype(tree, seed, missing[job], materials);
      shade_crown(prototype);
      stands[missing[job]] = Stand(std::move(prototype), most_joints);
    });
    const double grow_s = watch.seconds() - paint_s;
    parallel_for(missing.size(), [&](size_t job) {
      Stand& stand = stands[missing[job]];
      stand.grow_s = grow_s / static_cast<double>(missing.size());
      stand.paint_s = paint_s / static_cast<double>(missing.size());
      disk_.put("prototypes", key_of(missing[job]), stand, Cache::Packing::fast);
    });
    grown_ += missing.size();
  }
  for (size_t index = 0; index < stands.size(); ++index) memory_.try_emplace(key_of(index), stands[index]);
  return stands;
}

}  // namespace forestlod
