#include "core/touch/probes.hpp"

#include <meshoptimizer.h>

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/trace/embree.hpp"
#include "core/tree/import/mesh_tools.hpp"

namespace forestlod {
namespace {

constexpr float finest_spacing_m = 0.012F;
/// A larger body gets a wider spacing.
constexpr float most_added_probes = 200'000;
constexpr float deepest_m = 1;
constexpr float clearance_m = 1e-4F;

struct LimbProbe {
  Probe probe;
  uint32_t limb = 0;
};

std::array<glm::vec3, 3> corners_of(const Mesh& mesh, size_t triangle) {
  return {corner_of(mesh, triangle, 0).position, corner_of(mesh, triangle, 1).position,
          corner_of(mesh, triangle, 2).position};
}

/// In rows along its longest edge.
void cover_triangle(std::array<glm::vec3, 3> corners, uint32_t limb, float spacing_m, std::vector<LimbProbe>& probes) {
  const auto edge_m = [&](size_t first) { return glm::distance(corners[first], corners[(first + 1) % 3]); };
  for (int turn = 0; turn < 2 && edge_m(0) < std::max(edge_m(1), edge_m(2)); ++turn)
    std::ranges::rotate(corners, corners.begin() + 1);
  const glm::vec3 across = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  if (edge_m(0) < 2 * spacing_m || glm::length(across) < 1e-12F) return;
  const auto shares = [&](float length_m, auto visit) {
    const int count = static_cast<int>(std::ceil(length_m / spacing_m));
    for (int index = 0; index < count; ++index) visit((static_cast<float>(index) + 0.5F) / static_cast<float>(count));
  };
  shares(glm::length(across) / edge_m(0), [&](float up) {
    const glm::vec3 from = glm::mix(corners[0], corners[2], up);
    const glm::vec3 to = glm::mix(corners[1], corners[2], up);
    shares(glm::distance(from, to),
           [&](float along) { probes.push_back({{glm::mix(from, to, along), 0, glm::normalize(across)}, limb}); });
  });
}

/// With normals that follow the winding, which may point inward.
std::vector<LimbProbe> surface_points(const Mesh& mesh) {
  std::vector<glm::vec3> normals(mesh.vertices.size(), glm::vec3(0));
  float area_m2 = 0;
  for (size_t triangle = 0; triangle < mesh.triangles(); ++triangle) {
    const glm::vec3 across = area_normal(mesh, triangle);
    area_m2 += glm::length(across) / 2;
    for (size_t corner = 0; corner < 3; ++corner) normals[mesh.indices[3 * triangle + corner]] += across;
  }
  std::vector<LimbProbe> probes;
  for (size_t index = 0; index < normals.size(); ++index) {
    if (glm::length(normals[index]) < 1e-12F) continue;
    probes.push_back({{mesh.vertices[index].position, 0, glm::normalize(normals[index])}, mesh.vertices[index].joint});
  }
  const float spacing_m = std::max(finest_spacing_m, std::sqrt(area_m2 / most_added_probes));
  for (size_t triangle = 0; triangle < mesh.triangles(); ++triangle) {
    cover_triangle(corners_of(mesh, triangle), mesh.vertices[mesh.indices[3 * triangle]].joint, spacing_m, probes);
  }
  return probes;
}

/// Answers what a line meets of one body at rest.
class Solid {
 public:
  explicit Solid(const Mesh& mesh) {
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
    attach(scene_.get(), new_triangles(device_.get(), mesh, mesh.indices));
    rtcCommitScene(scene_.get());
    throw_if_failed(device_.get());
  }

  /// How many closed parts hold the start of a ray, and how far it goes until it has left them all.
  struct Inside {
    int parts = 0;
    float exit_m = 0;
  };

  Inside inside(glm::vec3 origin, glm::vec3 direction) const {
    std::vector<std::pair<float, int>> crossings;
    int total = 0;
    for (float near = clearance_m; crossings.size() < 64;) {
      RTCRayHit ray{{origin.x, origin.y, origin.z, near, direction.x, direction.y, direction.z, 0, 1e9F, ~0U}};
      ray.hit.geomID = RTC_INVALID_GEOMETRY_ID;
      rtcIntersect1(scene_.get(), &ray);
      if (ray.hit.geomID == RTC_INVALID_GEOMETRY_ID) break;
      total += glm::dot(glm::vec3(ray.hit.Ng_x, ray.hit.Ng_y, ray.hit.Ng_z), direction) > 0 ? 1 : -1;
      crossings.emplace_back(ray.ray.tfar, total);
      near = ray.ray.tfar + clearance_m;
    }
    const auto out = std::ranges::find(crossings, total, &std::pair<float, int>::second);
    return {std::abs(total), total == 0 ? 0 : out->first};
  }

 private:
  DeviceHandle device_ = new_device();
  SceneHandle scene_ = new_scene(device_.get());
};

/// None, one that points outward, or one for each side of a sheet.
std::vector<Probe> probes_at(const Probe& point, const Solid& solid) {
  const Solid::Inside front = solid.inside(point.position, point.normal);
  const Solid::Inside back = solid.inside(point.position, -point.normal);
  std::vector<Probe> probes;
  if (front.parts == 0) probes.push_back({point.position, std::min(back.exit_m / 2, deepest_m), point.normal});
  if (back.parts == 0) probes.push_back({point.position, std::min(front.exit_m / 2, deepest_m), -point.normal});
  return probes;
}

void add_patches(uint32_t limb, std::span<const Probe> probes, std::vector<ProbePatch>& patches) {
  if (probes.empty()) return;
  std::vector<unsigned> order(probes.size());
  meshopt_spatialClusterPoints(order.data(), &probes[0].position.x, probes.size(), sizeof(Probe), ProbePatch::most);
  for (size_t index = 0; index < order.size(); ++index) {
    if (index % ProbePatch::most == 0) patches.push_back({limb});
    patches.back().probes.push_back(probes[order[index]]);
  }
}

}  // namespace

std::vector<ProbePatch> make_probes(const Mesh& body) {
  const std::vector<LimbProbe> points = surface_points(body);
  const Solid solid(body);
  std::vector<std::vector<Probe>> found(points.size());
  parallel_for(points.size(), [&](size_t index) { found[index] = probes_at(points[index].probe, solid); });
  std::vector<std::vector<Probe>> by_limb;
  for (size_t index = 0; index < points.size(); ++index) {
    by_limb.resize(std::max<size_t>(by_limb.size(), points[index].limb + 1));
    std::ranges::copy(found[index], std::back_inserter(by_limb[points[index].limb]));
  }
  std::vector<ProbePatch> patches;
  for (uint32_t limb = 0; limb < by_limb.size(); ++limb) add_patches(limb, by_limb[limb], patches);
  return patches;
}

}  // namespace forestlod
