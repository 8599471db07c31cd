#include "techniques/cluster_lod/geometry.hpp"

#include <meshoptimizer.h>

#include <bit>
#include <glm/gtc/packing.hpp>
#include <map>

#include "core/tree/joints.hpp"

namespace forestlod::cluster_lod {
namespace {

constexpr uint32_t last_step = (1U << position_bits) - 1;
static_assert(joint_bits <= 10);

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

ClusterVertex pack(const Vertex& vertex, glm::vec3 position, glm::vec4 grid, const Cluster& cluster) {
  const glm::uvec3 steps(glm::clamp((position - glm::vec3(grid)) / grid.w + 0.5F, 0.0F, float{last_step}));
  const glm::uvec2 uv((vertex.uv - cluster.uv_low) / cluster.uv_size * 65535.0F + 0.5F);
  return {steps.x | steps.z << position_bits, steps.y | (steps.z >> (32 - position_bits)) << position_bits,
          pack_normal(vertex.normal) | vertex.joint << 22, uv.x | uv.y << 16, std::bit_cast<uint32_t>(vertex.colour)};
}

}  // namespace

glm::vec4 grid_around(const Box& box) {
  const float edge_m = 3 * std::max({box.size().x, box.size().y, box.size().z, 1e-6F});
  return {box.centre() - edge_m / 2, edge_m / last_step};
}

Sphere Geometry::add(const Soup& soup, std::span<const uint32_t> members, std::span<const uint8_t> corners,
                     uint32_t level) {
  Box uvs;
  for (const uint32_t member : members) uvs.add(glm::vec3(soup.mesh.vertices[member].uv, 0));
  const Cluster& cluster = clusters.emplace_back(Cluster{
      uvs.low, glm::max(glm::vec2(uvs.size()), 1e-6F), static_cast<uint>(vertices.size()),
      static_cast<uint>(triangles.size()), static_cast<uint>(members.size() | corners.size() / 3 << 12 | level << 24),
      soup.vertex_materials[members.front()]});
  std::vector<glm::vec3> held;
  held.reserve(members.size());
  for (const uint32_t member : members) {
    vertices.push_back(pack(soup.mesh.vertices[member], soup.position(member), grid, cluster));
    held.push_back(position_of(vertices.back(), grid));
    if (!soup.mesh.stalks.empty()) stalks.push_back(glm::packHalf4x16(soup.stalk(member)));
  }
  for (size_t first = 0; first < corners.size(); first += 3) {
    triangles.push_back(std::bit_cast<uint32_t>(Rgba8(corners[first], corners[first + 1], corners[first + 2], 0)));
  }
  // A young leaf shrinks toward its stalk, which may be in another cluster.
  for (size_t index = 0; index < members.size() && !soup.mesh.stalks.empty(); ++index) {
    if (const glm::vec3 stalk = soup.mesh.stalks[members[index]]; glm::distance(stalk, held.back()) > grid.w)
      held.push_back(stalk);
  }
  const meshopt_Bounds sphere =
      meshopt_computeSphereBounds(&held.front().x, held.size(), sizeof(glm::vec3), nullptr, 0);
  return {{sphere.center[0], sphere.center[1], sphere.center[2]}, sphere.radius + grid.w};
}

void Geometry::append(const Geometry& other) {
  for (Cluster cluster : other.clusters) {
    cluster.first_vertex += static_cast<uint>(vertices.size());
    cluster.first_triangle += static_cast<uint>(triangles.size());
    clusters.push_back(cluster);
  }
  vertices.insert(vertices.end(), other.vertices.begin(), other.vertices.end());
  triangles.insert(triangles.end(), other.triangles.begin(), other.triangles.end());
  stalks.insert(stalks.end(), other.stalks.begin(), other.stalks.end());
}

std::vector<Mesh> Geometry::unpack(std::span<const uint32_t> chosen_clusters) const {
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
      mesh.vertices.push_back({position_of(vertex, grid), normal_of(vertex),
                               cluster.uv_low + cluster.uv_size * glm::unpackUnorm2x16(vertex.uv),
                               std::bit_cast<Rgba8>(vertex.colour), joint_of(vertex)});
    }
  }
  std::vector<Mesh> meshes;
  meshes.reserve(by_material.size());
  for (auto& [material, mesh] : by_material) meshes.push_back(std::move(mesh));
  return meshes;
}

}  // namespace forestlod::cluster_lod
