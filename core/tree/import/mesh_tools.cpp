#include "core/tree/import/mesh_tools.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "core/base/parallel.hpp"

namespace forestlod {
namespace {

bool lacks_normal(const Vertex& vertex) { return vertex.normal == glm::vec3(0); }

/// Sums of the normals about one point: those that face roughly as the first did, and those folded back on it.
struct Fan {
  glm::vec3 first{0};
  std::array<glm::vec3, 2> sums{};

  glm::vec3& sum_for(glm::vec3 normal) {
    if (first == glm::vec3(0)) first = normal;
    return sums[glm::dot(first, normal) < -0.6F];
  }
};

void make_normals(Mesh& mesh) {
  const std::vector<uint32_t> points = points_under_corners(mesh);
  std::vector<glm::vec3> face_normals(mesh.triangles());
  for (size_t i = 0; i < face_normals.size(); ++i) face_normals[i] = normalize_or(area_normal(mesh, i), glm::vec3(0));
  std::vector<Fan> fans(mesh.vertices.size());
  for (size_t i = 0; i < points.size(); ++i) {
    const auto towards = [&](size_t step) {
      return corner_of(mesh, i / 3, (i + step) % 3).position - corner_of(mesh, i / 3, i % 3).position;
    };
    // Weighted by angle (Thürmer and Wüthrich 1998), so that how a quad was split does not matter.
    const float angle = std::atan2(glm::length(glm::cross(towards(1), towards(2))), glm::dot(towards(1), towards(2)));
    fans[points[i]].sum_for(face_normals[i / 3]) += face_normals[i / 3] * angle;
  }
  std::vector<Vertex> corners(points.size());
  for (uint32_t i = 0; i < points.size(); ++i) {
    corners[i] = mesh.vertices[std::exchange(mesh.indices[i], i)];
    if (lacks_normal(corners[i]))
      corners[i].normal = normalize_or(fans[points[i]].sum_for(face_normals[i / 3]), {0, 1, 0});
  }
  mesh.vertices = std::move(corners);
}

/// One table for millions of vertices would miss the cache at each of them, so they are first dealt into bins.
std::vector<uint32_t> first_at_each_position(std::span<const Vertex> vertices) {
  struct Entry {
    glm::vec3 position;
    uint32_t vertex;
  };
  constexpr size_t most_bins = 64;
  std::vector<std::vector<Entry>> bins(std::min(1 + vertices.size() / 16'384, most_bins));
  for (std::vector<Entry>& bin : bins) bin.reserve(vertices.size() / bins.size() * 11 / 10);
  for (uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
    const glm::vec3 position = vertices[vertex].position;
    // Adding 0 makes -0 into 0.
    const uint32_t hash =
        std::bit_cast<uint32_t>(position.x + 0.7F * position.y + 0.3F * position.z + 0.0F) * 0x9e3779b9U;
    bins[hash * uint64_t{bins.size()} >> 32].push_back({position, vertex});
  }
  std::vector<uint32_t> first_alike(vertices.size());
  std::iota(first_alike.begin(), first_alike.end(), 0U);
  parallel_for(bins.size(), [&](size_t index) {
    const std::vector<Entry>& bin = bins[index];
    if (bin.empty()) return;
    std::vector<uint32_t> first(bin.size());
    meshopt_generatePositionRemap(first.data(), &bin[0].position.x, bin.size(), sizeof(Entry));
    for (size_t i = 0; i < bin.size(); ++i) {
      if (first[i] != i) first_alike[bin[i].vertex] = bin[first[i]].vertex;
    }
  });
  return first_alike;
}

void weld(Mesh& mesh) {
  static_assert(sizeof(Vertex) == 40, "vertices are compared as bytes, so they can have no padding");
  std::vector<uint32_t> remap(mesh.vertices.size());
  std::vector<Vertex> welded(meshopt_generateVertexRemap(remap.data(), mesh.indices.data(), mesh.indices.size(),
                                                         mesh.vertices.data(), remap.size(), sizeof(Vertex)));
  meshopt_remapVertexBuffer(welded.data(), mesh.vertices.data(), remap.size(), sizeof(Vertex), remap.data());
  for (uint32_t& index : mesh.indices) index = remap[index];
  mesh.vertices = std::move(welded);
}

}  // namespace

void for_each_range(size_t count, const std::function<void(size_t, size_t)>& job, size_t run) {
  if (count <= run) return job(0, count);
  parallel_for((count + run - 1) / run, [&](size_t index) { job(index * run, std::min((index + 1) * run, count)); });
}

std::vector<uint32_t> points_under_corners(const Mesh& mesh) {
  if (mesh.vertices.empty()) return {};
  const std::vector<uint32_t> first_alike = first_at_each_position(mesh.vertices);
  std::vector<uint32_t> points(mesh.indices.size());
  for_each_range(points.size(), [&](size_t first, size_t end) {
    for (size_t corner = first; corner < end; ++corner) points[corner] = first_alike[mesh.indices[corner]];
  });
  return points;
}

void append_triangles(const Mesh& from, std::span<const uint32_t> triangles, Mesh& into) {
  for (const uint32_t triangle : triangles) {
    for (size_t corner = 0; corner < 3; ++corner) {
      into.indices.push_back(static_cast<uint32_t>(into.vertices.size()));
      into.vertices.push_back(corner_of(from, triangle, corner));
    }
  }
}

void append_mesh(const Mesh& from, Mesh& into) {
  for (const uint32_t index : from.indices) into.indices.push_back(static_cast<uint32_t>(into.vertices.size()) + index);
  into.vertices.insert(into.vertices.end(), from.vertices.begin(), from.vertices.end());
}

void finish_mesh(Mesh& mesh) {
  if (std::ranges::any_of(mesh.vertices, lacks_normal)) make_normals(mesh);
  weld(mesh);
}

}  // namespace forestlod
