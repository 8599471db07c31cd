#include "core/touch/contacts.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

#include "core/base/parallel.hpp"

namespace forestlod {
namespace {

constexpr size_t patches_a_job = 32;
constexpr uint64_t no_hit = ~uint64_t{0};

struct ProbeRay {
  /// On the body's surface.
  glm::vec3 point;
  glm::vec3 normal;
  float depth_m;
};

ProbeRay ray_of(const Probe& probe, const LimbMove& limb) {
  const glm::vec3 point = limb.to * probe.position;
  const glm::vec3 normal = limb.to.turn * probe.normal;
  return {point, normal, std::max(probe.depth_m, glm::dot(point - limb.from * probe.position, normal))};
}

struct Context : RTCRayQueryContext {
  std::span<const PlacedPart> parts;
  /// For each stretch of each part: the least distance in from a ray's end, inverted so that the deepest is least, and
  /// below it that ray's probe.
  std::span<std::atomic<uint64_t>> deepest;
  std::array<ProbeRay, ProbePatch::most> rays;
  uint32_t first_probe;
};

void note_hits(const RTCFilterFunctionNArguments* query) {
  const auto& context = *static_cast<const Context*>(query->context);
  const uint32_t part = context.instPrimID[0];
  for (unsigned lane = 0; lane < query->N; ++lane) {
    if (std::exchange(query->valid[lane], 0) == 0) continue;
    const uint32_t own = RTCRayN_id(query->ray, query->N, lane);
    const ProbeRay& ray = context.rays[own];
    const float gap_m = RTCRayN_tfar(query->ray, query->N, lane) - ray.depth_m;
    const float out_m = glm::distance(ray.point + ray.normal * gap_m, context.parts[part].pivot);
    const uint32_t stretch = static_cast<uint32_t>(out_m / context.parts[part].stretch_m) % contacts_a_part;
    const uint64_t hit =
        uint64_t{~std::bit_cast<uint32_t>(std::max(feeling_m - gap_m, 1e-9F))} << 32 | (context.first_probe + own);
    std::atomic<uint64_t>& held = context.deepest[part * contacts_a_part + stretch];
    for (uint64_t seen = held.load(std::memory_order_relaxed); hit < seen && !held.compare_exchange_weak(seen, hit);) {
    }
  }
}

void trace_patch(RTCScene scene, const ProbePatch& patch, const LimbMove& limb, Context& context) {
  RTCRay16 rays{};
  alignas(64) std::array<int, ProbePatch::most> valid{};
  for (uint32_t lane = 0; lane < patch.probes.size(); ++lane) {
    const ProbeRay& ray = context.rays[lane] = ray_of(patch.probes[lane], limb);
    set_ray(rays, lane, ray.point - ray.normal * ray.depth_m, ray.normal, 0, ~0U);
    rays.tfar[lane] = ray.depth_m + feeling_m;
    rays.id[lane] = lane;
    valid[lane] = -1;
  }
  RTCOccludedArguments arguments{};
  rtcInitOccludedArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
  arguments.context = &context;
  arguments.filter = note_hits;
  rtcOccluded16(valid.data(), scene, &rays, &arguments);
}

}  // namespace

void ContactFinder::refit(std::vector<PlacedPart> parts) {
  parts_ = std::move(parts);
  scene_.reset();
  if (parts_.empty()) return;
  scene_ = new_scene(device_);
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_DYNAMIC | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
  rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_LOW);
  RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_INSTANCE_ARRAY);
  std::vector<RTCScene> shapes(parts_.size());
  std::ranges::transform(parts_, shapes.begin(), &PlacedPart::shape);
  rtcSetGeometryInstancedScenes(geometry, shapes.data(), shapes.size());
  auto* indices = new_buffer<uint32_t>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, shapes.size());
  std::iota(indices, indices + shapes.size(), 0);
  std::ranges::transform(
      parts_,
      new_buffer<glm::mat4x3>(geometry, RTC_BUFFER_TYPE_TRANSFORM, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, shapes.size()),
      &PlacedPart::world_from_shape);
  attach(scene_.get(), geometry);
  rtcCommitScene(scene_.get());
  throw_if_failed(device_);
}

std::vector<Contact> ContactFinder::cast(std::span<const ProbePatch> patches, std::span<const LimbMove> limbs) const {
  if (!scene_) return {};
  std::vector<std::atomic<uint64_t>> deepest(parts_.size() * contacts_a_part);
  for (std::atomic<uint64_t>& hit : deepest) hit.store(no_hit, std::memory_order_relaxed);
  parallel_for((patches.size() + patches_a_job - 1) / patches_a_job, [&](size_t job) {
    Context context{{}, parts_, deepest};
    rtcInitRayQueryContext(&context);
    for (size_t patch = job * patches_a_job; patch < std::min((job + 1) * patches_a_job, patches.size()); ++patch) {
      context.first_probe = static_cast<uint32_t>(patch * ProbePatch::most);
      trace_patch(scene_.get(), patches[patch], limbs[patches[patch].limb], context);
    }
  });
  std::vector<Contact> contacts;
  for (uint32_t index = 0; index < deepest.size(); ++index) {
    const uint64_t hit = deepest[index].load(std::memory_order_relaxed);
    if (hit == no_hit) continue;
    const auto probe = static_cast<uint32_t>(hit);
    const ProbePatch& patch = patches[probe / ProbePatch::most];
    const ProbeRay ray = ray_of(patch.probes[probe % ProbePatch::most], limbs[patch.limb]);
    const float gap_m = feeling_m - std::bit_cast<float>(~static_cast<uint32_t>(hit >> 32));
    contacts.push_back({index / contacts_a_part, ray.point + ray.normal * gap_m, ray.normal, gap_m});
  }
  return contacts;
}

}  // namespace forestlod
