#include "core/vk/cluster_geometry.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <glm/gtc/packing.hpp>
#include <map>

#include "core/tree/joints.hpp"

namespace forestlod::vk {
namespace {

using glsl::Cluster, glsl::ClusterVertex, glsl::position_bits;

constexpr uint32_t last_step = (1U << position_bits) - 1;
static_assert(joint_bits == 10);

/// The inverse of `normal_of`.
uint32_t pack_normal(glm::vec3 normal) {
  normal /= std::max(std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z), 1e-12F);
  glm::vec2 flat(normal);
  if (normal.z < 0) {
    flat = {std::copysign(1 - std::abs(normal.y), normal.x), std::copysign(1 - std::abs(normal.x), normal.y)};
  }
  const glm::uvec2 steps((flat + 1.0F) * 1023.0F + 0.5F);
  return steps.x | steps.y << 11;
}

ClusterVertex pack(const Vertex& vertex, glm::vec4 grid, const Cluster& cluster) {
  const glm::uvec3 steps(glm::clamp((vertex.position - glm::vec3(grid)) / grid.w + 0.5F, 0.0F, float{last_step}));
  const glm::uvec2 uv((vertex.uv - cluster.uv_low) / cluster.uv_size * 65535.0F + 0.5F);
  return {steps.x | steps.z << position_bits, steps.y | (steps.z >> (32 - position_bits)) << position_bits,
          pack_normal(vertex.normal) | vertex.joint << 22, uv.x | uv.y << 16, std::bit_cast<uint32_t>(vertex.colour)};
}

}  // namespace

glm::vec4 grid_around(const Box& box) {
  const float edge_m = 3 * std::max({box.size().x, box.size().y, box.size().z, 1e-6F});
  return {box.centre() - edge_m / 2, edge_m / last_step};
}

std::vector<Meshlet> cut_into_meshlets(std::span<const uint32_t> indices, std::span<const glm::vec3> positions) {
  using glsl::patch_triangles, glsl::patch_vertices;
  if (indices.empty()) return {};
  std::vector<meshopt_Meshlet> found(meshopt_buildMeshletsBound(indices.size(), patch_vertices, patch_triangles));
  std::vector<uint32_t> members(indices.size());
  std::vector<uint8_t> corners(indices.size());
  found.resize(meshopt_buildMeshlets(found.data(), members.data(), corners.data(), indices.data(), indices.size(),
                                     &positions.front().x, positions.size(), sizeof(glm::vec3), patch_vertices,
                                     patch_triangles, 0));
  std::vector<Meshlet> meshlets;
  meshlets.reserve(found.size());
  for (const meshopt_Meshlet& meshlet : found) {
    const auto own = std::span(members).subspan(meshlet.vertex_offset, meshlet.vertex_count);
    const auto own_corners = std::span(corners).subspan(meshlet.triangle_offset, 3 * size_t{meshlet.triangle_count});
    meshlets.push_back({{own.begin(), own.end()}, {own_corners.begin(), own_corners.end()}});
  }
  return meshlets;
}

std::vector<Mesh> cut_into_patches(const Mesh& mesh) {
  std::vector<glm::vec3> positions(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, positions.begin(), &Vertex::position);
  std::vector<Mesh> patches;
  for (Meshlet& meshlet : cut_into_meshlets(mesh.indices, positions)) {
    Mesh& patch = patches.emplace_back(Mesh{.indices = std::move(meshlet.indices), .material = mesh.material});
    for (const uint32_t member : meshlet.members) patch.vertices.push_back(mesh.vertices[member]);
  }
  return patches;
}

Sphere ClusterGeometry::add(const Mesh& cluster, uint32_t level) {
  Box uvs;
  for (const Vertex& vertex : cluster.vertices) uvs.add(glm::vec3(vertex.uv, 0));
  clusters.push_back({uvs.low, glm::max(glm::vec2(uvs.size()), 1e-6F), static_cast<uint32_t>(vertices.size()),
                      static_cast<uint32_t>(triangles.size()),
                      static_cast<uint32_t>(cluster.vertices.size() | cluster.triangles() << 12 | level << 24),
                      cluster.material});
  std::vector<glm::vec3> held;
  held.reserve(cluster.vertices.size());
  for (const Vertex& vertex : cluster.vertices) {
    vertices.push_back(pack(vertex, grid, clusters.back()));
    high_joints.push_back(static_cast<uint8_t>(vertex.joint >> joint_bits));
    held.push_back(position_of(vertices.back(), grid));
  }
  for (size_t triangle = 0; triangle < cluster.triangles(); ++triangle)
    triangles.push_back(pack_triangle(cluster.indices, triangle));
  for (size_t index = 0; index < cluster.stalks.size(); ++index) {
    stalks.push_back(glm::packHalf4x16(cluster.stalks[index]));
    // A young leaf shrinks toward its stalk, which may be in another cluster.
    const glm::vec3 stalk = cluster.vertices[index].position - glm::vec3(cluster.stalks[index]);
    if (glm::distance(stalk, held.back()) > grid.w) held.push_back(stalk);
  }
  const meshopt_Bounds sphere =
      meshopt_computeSphereBounds(&held.front().x, held.size(), sizeof(glm::vec3), nullptr, 0);
  return {{sphere.center[0], sphere.center[1], sphere.center[2]}, sphere.radius + grid.w};
}

void ClusterGeometry::append(const ClusterGeometry& other) {
  for (Cluster cluster : other.clusters) {
    cluster.first_vertex += static_cast<uint32_t>(vertices.size());
    cluster.first_triangle += static_cast<uint32_t>(triangles.size());
    clusters.push_back(cluster);
  }
  vertices.insert(vertices.end(), other.vertices.begin(), other.vertices.end());
  triangles.insert(triangles.end(), other.triangles.begin(), other.triangles.end());
  high_joints.insert(high_joints.end(), other.high_joints.begin(), other.high_joints.end());
  stalks.insert(stalks.end(), other.stalks.begin(), other.stalks.end());
}

std::vector<Mesh> ClusterGeometry::unpack(std::span<const uint32_t> chosen_clusters) const {
  std::map<uint32_t, Mesh> by_material;
  for (const uint32_t index : chosen_clusters) {
    const Cluster& cluster = clusters[index];
    Mesh& mesh = by_material[cluster.material];
    mesh.material = cluster.material;
    for (const uint32_t triangle : std::span(triangles).subspan(cluster.first_triangle, triangle_count_of(cluster))) {
      for (const int shift : {0, 8, 16}) {
        mesh.indices.push_back(static_cast<uint32_t>(mesh.vertices.size()) + (triangle >> shift & 255));
      }
    }
    for (const ClusterVertex& vertex : std::span(vertices).subspan(cluster.first_vertex, vertex_count_of(cluster))) {
      mesh.vertices.push_back(
          {position_of(vertex, grid), normal_of(vertex),
           cluster.uv_low + cluster.uv_size * glm::unpackUnorm2x16(vertex.uv), std::bit_cast<Rgba8>(vertex.colour),
           joint_of(vertex) | uint32_t{high_joints[static_cast<size_t>(&vertex - vertices.data())]} << joint_bits});
    }
  }
  std::vector<Mesh> meshes;
  meshes.reserve(by_material.size());
  for (auto& [material, mesh] : by_material) meshes.push_back(std::move(mesh));
  return meshes;
}

}  // namespace forestlod::vk
