#include "core/scene/bodies/figure.hpp"

#include <algorithm>

namespace forestlod {
namespace {

/// The trunk is limb 0. Each side then has these, the left first.
enum SideLimb : uint32_t { upper_arm = 1, forearm, thigh, shin, foot };
constexpr uint32_t limbs_a_side = 5;

// Of the left side.
constexpr glm::vec3 shoulder{0.112F, 0.8F, 0};
constexpr glm::vec3 elbow{0.132F, 0.63F, -0.005F};
constexpr glm::vec3 hand{0.134F, 0.45F, 0.01F};
constexpr glm::vec3 hip{0.047F, 0.52F, 0};
constexpr glm::vec3 knee{0.05F, 0.285F, 0.005F};
constexpr glm::vec3 ankle{0.05F, 0.04F, -0.005F};

glm::vec3 on_side(uint32_t side, glm::vec3 left) { return {side == 0 ? left.x : -left.x, left.y, left.z}; }

float area_of(const Capsule& capsule) {
  const float radius = (capsule.from_radius + capsule.to_radius) / 2;
  return 2 * pi * radius * (2 * radius + glm::distance(capsule.from, capsule.to));
}

/// Rings from pole to pole, `edge` apart.
void add_capsule(const Capsule& capsule, float edge, Mesh& mesh) {
  const glm::mat3 axes = basis_around(normalize_or(capsule.to - capsule.from, {0, 1, 0}));
  const float radius = (capsule.from_radius + capsule.to_radius) / 2;
  const auto count = [&](float length, long least) {
    return static_cast<uint32_t>(std::max(std::lround(length / edge), least));
  };
  const uint32_t sides = count(2 * pi * radius, 6);
  const uint32_t cap = count(pi / 2 * radius, 2);
  const uint32_t tube = capsule.from == capsule.to ? 0 : count(glm::distance(capsule.from, capsule.to), 1);
  const uint32_t last = 2 * cap + tube;
  const auto first = static_cast<uint32_t>(mesh.vertices.size());
  for (uint32_t ring = 0; ring <= last; ++ring) {
    const uint32_t in_tube = std::clamp(ring, cap, cap + tube) - cap;
    const float along = tube == 0 ? 0 : static_cast<float>(in_tube) / static_cast<float>(tube);
    const float polar = pi / 2 * static_cast<float>(ring - in_tube) / static_cast<float>(cap);
    for (uint32_t side = 0; side < (ring % last == 0 ? 1 : sides); ++side) {
      const float round = 2 * pi * static_cast<float>(side) / static_cast<float>(sides);
      const glm::vec3 normal =
          axes * glm::vec3(glm::vec2(std::cos(round), std::sin(round)) * std::sin(polar), -std::cos(polar));
      mesh.vertices.push_back({.position = glm::mix(capsule.from, capsule.to, along) +
                                           normal * std::lerp(capsule.from_radius, capsule.to_radius, along),
                               .normal = normal,
                               .joint = capsule.limb});
    }
  }
  const auto at = [&](uint32_t ring, uint32_t side) {
    return first + (ring == 0 ? 0 : 1 + (ring - 1) * sides + (ring == last ? 0 : side % sides));
  };
  for (uint32_t ring = 0; ring < last; ++ring) {
    for (uint32_t side = 0; side < sides; ++side) {
      if (ring > 0) mesh.indices.insert(mesh.indices.end(), {at(ring, side), at(ring, side + 1), at(ring + 1, side)});
      if (ring + 1 < last)
        mesh.indices.insert(mesh.indices.end(), {at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)});
    }
  }
}

/// A positive angle swings what hangs from `pivot` forward.
Rigid swing(glm::vec3 pivot, float angle_rad) { return Rigid::about(pivot, turn_by({-angle_rad, 0, 0})); }

}  // namespace

std::vector<Capsule> figure_capsules() {
  std::vector<Capsule> capsules{{{0, 0.915F, 0.008F}, {0, 0.943F, 0.002F}, 0.048F, 0.057F},
                                {{0, 0.82F, 0}, {0, 0.89F, 0}, 0.033F, 0.029F},
                                {shoulder * glm::vec3(0.85F, 1, 1), shoulder * glm::vec3(-0.85F, 1, 1), 0.04F, 0.04F}};
  for (const uint32_t side : {0U, 1U}) {
    const auto add = [&](glm::vec3 from, glm::vec3 to, float from_radius, float to_radius, uint32_t limb) {
      capsules.push_back(
          {on_side(side, from), on_side(side, to), from_radius, to_radius, limb == 0 ? 0 : limb + side * limbs_a_side});
    };
    add({0.03F, 0.76F, 0.004F}, {0.016F, 0.63F, 0}, 0.067F, 0.057F, 0);
    add({0.016F, 0.63F, 0}, {0.03F, 0.54F, -0.004F}, 0.057F, 0.064F, 0);
    add(shoulder, elbow, 0.032F, 0.024F, upper_arm);
    add(elbow, hand, 0.025F, 0.018F, forearm);
    add(hip, knee, 0.05F, 0.034F, thigh);
    add(knee, ankle, 0.035F, 0.022F, shin);
    add({0.05F, 0.025F, -0.012F}, {0.054F, 0.019F, 0.085F}, 0.025F, 0.019F, foot);
  }
  return capsules;
}

Mesh mesh_of_capsules(std::span<const Capsule> capsules, int triangles) {
  const auto with_edge = [&](float edge) {
    Mesh mesh;
    for (const Capsule& capsule : capsules) add_capsule(capsule, edge, mesh);
    return mesh;
  };
  float area = 0;
  for (const Capsule& capsule : capsules) area += area_of(capsule);
  // Rings crowd toward the poles, so a first try corrects the edge.
  const float edge = std::sqrt(2 * area / static_cast<float>(triangles));
  return with_edge(edge * std::sqrt(static_cast<float>(with_edge(edge).triangles()) / static_cast<float>(triangles)));
}

std::vector<Rigid> figure_pose(float strides, float vigour) {
  std::vector<Rigid> limbs(figure_limbs);
  float lowest = 1;
  for (const uint32_t side : {0U, 1U}) {
    const float phase = 2 * pi * (strides + 0.5F * static_cast<float>(side));
    // The knee bends while its leg swings through.
    const float lifted = std::pow(std::max(std::cos(phase + 0.45F), 0.0F), 2.0F);
    const std::span<Rigid> own = std::span(limbs).subspan(side * limbs_a_side);
    own[upper_arm] = swing(on_side(side, shoulder), -0.3F * vigour * std::sin(phase));
    own[forearm] = own[upper_arm] * swing(on_side(side, elbow), vigour * (0.35F - 0.15F * std::sin(phase)));
    own[thigh] = swing(on_side(side, hip), vigour * (0.08F + 0.37F * std::sin(phase)));
    own[shin] = own[thigh] * swing(on_side(side, knee), -vigour * (0.12F + 0.9F * lifted));
    own[foot] = own[shin] * swing(on_side(side, ankle), vigour * (0.15F - 0.15F * std::sin(phase)));
    lowest = std::min(lowest, (own[foot] * on_side(side, ankle)).y - ankle.y);
  }
  for (Rigid& limb : limbs) limb.shift.y -= lowest;
  return limbs;
}

}  // namespace forestlod
