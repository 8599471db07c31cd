#include "core/tree/prototype.hpp"

#include <algorithm>
#include <iterator>

namespace forestlod {
namespace {

void for_each_leaf_point(const Prototype& prototype, auto&& visit) {
  for (const Leaf& leaf : prototype.leaves) {
    const glm::mat3 tree_from_leaf = glm::mat3_cast(leaf.rotation) * leaf.scale;
    for (const Vertex& vertex : prototype.base_leaves[leaf.base].vertices) {
      visit(leaf.position + tree_from_leaf * vertex.position);
    }
  }
}

void for_each_wood_point(const Prototype& prototype, auto&& visit) {
  for (const Mesh& mesh : prototype.wood) {
    for (const Vertex& vertex : mesh.vertices) visit(vertex.position);
  }
}

void append_leaf(Mesh& mesh, const Mesh& base, const Leaf& leaf) {
  const auto first = static_cast<uint32_t>(mesh.vertices.size());
  const glm::mat3 rotation = glm::mat3_cast(leaf.rotation);
  for (const Vertex& vertex : base.vertices) {
    const Rgba8 colour((glm::uvec4(vertex.colour) * glm::uvec4(leaf.colour) + 127U) / 255U);
    const glm::vec3 from_stalk = rotation * (vertex.position * leaf.scale);
    mesh.vertices.push_back({leaf.position + from_stalk, rotation * vertex.normal, vertex.uv, colour, leaf.joint});
    mesh.stalks.emplace_back(from_stalk, leaf.order);
  }
  for (const uint32_t index : base.indices) mesh.indices.push_back(first + index);
}

}  // namespace

TreeBounds measure_bounds(const Prototype& prototype) {
  TreeBounds bounds;
  for_each_leaf_point(prototype, [&](glm::vec3 point) { bounds.crown.add(point); });
  bounds.box = bounds.crown;
  for_each_wood_point(prototype, [&](glm::vec3 point) { bounds.box.add(point); });
  if (bounds.crown.empty()) bounds.crown = bounds.box;

  const glm::vec3 centre = bounds.box.centre();
  float radius_squared = 0;
  const auto reach = [&](glm::vec3 p) { radius_squared = std::max(radius_squared, glm::dot(p - centre, p - centre)); };
  for_each_leaf_point(prototype, reach);
  for_each_wood_point(prototype, reach);
  bounds.sphere = {centre, std::sqrt(radius_squared)};
  return bounds;
}

size_t count_triangles(std::span<const Mesh> meshes) {
  size_t triangles = 0;
  for (const Mesh& mesh : meshes) triangles += mesh.triangles();
  return triangles;
}

size_t count_triangles(const Prototype& prototype) {
  size_t triangles = count_triangles(prototype.wood);
  for (const Leaf& leaf : prototype.leaves) triangles += prototype.base_leaves[leaf.base].triangles();
  return triangles;
}

size_t leaf_bytes(const Prototype& prototype) {
  size_t bytes = prototype.leaves.size() * sizeof(Leaf);
  for (const Mesh& base : prototype.base_leaves) {
    bytes += base.vertices.size() * sizeof(Vertex) + base.indices.size() * sizeof(uint32_t);
  }
  return bytes;
}

std::vector<Mesh> expand_leaves(const Prototype& prototype, std::span<const Leaf> leaves) {
  struct Counts {
    size_t vertices = 0;
    size_t indices = 0;
  };
  std::vector<Counts> counts(prototype.materials.size());
  for (const Leaf& leaf : leaves) {
    const Mesh& base = prototype.base_leaves[leaf.base];
    counts[base.material].vertices += base.vertices.size();
    counts[base.material].indices += base.indices.size();
  }
  std::vector<Mesh> meshes(counts.size());
  for (uint32_t material = 0; material < meshes.size(); ++material) {
    meshes[material].material = material;
    meshes[material].vertices.reserve(counts[material].vertices);
    meshes[material].stalks.reserve(counts[material].vertices);
    meshes[material].indices.reserve(counts[material].indices);
  }
  for (const Leaf& leaf : leaves) {
    const Mesh& base = prototype.base_leaves[leaf.base];
    append_leaf(meshes[base.material], base, leaf);
  }
  std::erase_if(meshes, [](const Mesh& mesh) { return mesh.indices.empty(); });
  return meshes;
}

std::vector<Mesh> expand_tree(const Prototype& prototype) { return expand_tree(prototype, prototype.leaves); }

std::vector<Mesh> expand_tree(const Prototype& prototype, std::span<const Leaf> leaves) {
  std::vector<Mesh> meshes = prototype.wood;
  std::ranges::move(expand_leaves(prototype, leaves), std::back_inserter(meshes));
  return meshes;
}

}  // namespace forestlod
