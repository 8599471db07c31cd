#include "techniques/cluster_lod/soup.hpp"

#include <meshoptimizer.h>

namespace forestlod::cluster_lod {

Soup::Soup(std::vector<Mesh> meshes, std::span<const Material> of_prototype) : materials(of_prototype) {
  for (Mesh& part : meshes) {
    const auto first = static_cast<uint32_t>(mesh.vertices.size());
    vertex_materials.insert(vertex_materials.end(), part.vertices.size(), part.material);
    if (first == 0) {
      mesh = std::move(part);
      continue;
    }
    mesh.vertices.insert(mesh.vertices.end(), part.vertices.begin(), part.vertices.end());
    mesh.stalks.insert(mesh.stalks.end(), part.stalks.begin(), part.stalks.end());
    for (const uint32_t index : part.indices) mesh.indices.push_back(first + index);
  }
  if (mesh.vertices.empty()) return;
  for (size_t vertex = 0; vertex < mesh.stalks.size(); ++vertex) {
    glm::vec4& stalk = mesh.stalks[vertex];
    stalk = {mesh.vertices[vertex].position - glm::vec3(stalk), stalk.w};
  }
  points.resize(mesh.vertices.size());
  meshopt_generatePositionRemap(points.data(), &mesh.vertices.front().position.x, points.size(), sizeof(Vertex));
  seams.resize(points.size());
  for (size_t vertex = 0; vertex < points.size(); ++vertex) {
    const uint32_t point = points[vertex];
    const bool other_leaf = !mesh.stalks.empty() && mesh.stalks[vertex].w != mesh.stalks[point].w;
    if (other_leaf || vertex_materials[vertex] != vertex_materials[point]) seams[point] = true;
  }
}

Mesh Soup::extract(std::span<const uint32_t> members, std::vector<uint32_t> indices) const {
  Mesh part{.indices = std::move(indices), .material = vertex_materials[members.front()]};
  part.vertices.reserve(members.size());
  part.stalks.reserve(members.size());
  for (const uint32_t member : members) {
    part.vertices.emplace_back(mesh.vertices[member]).position = position(member);
    if (tissue() == Tissue::leaf)
      part.stalks.emplace_back(position(member) - glm::vec3(mesh.stalks[member]), mesh.stalks[member].w);
  }
  return part;
}

Piece::Piece(const Soup& soup, std::span<const uint32_t> soup_indices, size_t pieces)
    : area_samples(std::max<size_t>(4096, 65'536 / pieces)), indices(soup_indices.size()) {
  vertices.resize(meshopt_generateVertexRemap(indices.data(), nullptr, indices.size(), soup_indices.data(),
                                              indices.size(), sizeof(uint32_t)));
  for (size_t corner = 0; corner < indices.size(); ++corner) vertices[indices[corner]] = soup_indices[corner];
  positions.reserve(vertices.size());
  std::vector<uint32_t> in_soup;
  in_soup.reserve(vertices.size());
  for (const uint32_t vertex : vertices) {
    positions.push_back(soup.position(vertex));
    in_soup.push_back(soup.points[vertex]);
  }
  points.resize(vertices.size());
  meshopt_generateVertexRemap(points.data(), nullptr, points.size(), in_soup.data(), points.size(), sizeof(uint32_t));
}

}  // namespace forestlod::cluster_lod
