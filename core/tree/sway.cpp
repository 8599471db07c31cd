#include "core/tree/sway.hpp"

#include <algorithm>

#include "core/base/random.hpp"

namespace forestlod {
namespace {

constexpr float most_branch_flex = 0.05F;
constexpr float most_trunk_flex = 0.05F;

/// The tip's deflection under an even drag, over the length: q L^3 / 8 E I. It levels off at `most`.
float flex_under_drag(const Joint& joint, const Timber& timber, float sail_width_m, float most) {
  if (joint.length_m <= 0 || joint.radius_m <= 0) return 0;
  constexpr float half_air_density = 0.6F;
  const float drag_n_m = half_air_density * glsl::rated_wind_m_s * glsl::rated_wind_m_s * sail_width_m;
  return most / (1 + most * 8 * rigidity_of(joint, timber) / (drag_n_m * std::pow(joint.length_m, 3.0F)));
}

/// The wood and the leaves that name one joint.
struct Load {
  glm::vec3 offset_sum{0};
  float extent_m = 0;
};

std::vector<Load> loads_of(const Prototype& prototype) {
  std::vector<Load> loads(prototype.joints.size());
  const auto add = [&](uint32_t joint, glm::vec3 point, float radius_m) {
    const glm::vec3 offset = point - prototype.joints[joint].position;
    loads[joint].offset_sum += offset;
    loads[joint].extent_m = std::max(loads[joint].extent_m, glm::length(offset) + radius_m);
  };
  for (const Mesh& mesh : prototype.wood) {
    for (const Vertex& vertex : mesh.vertices) add(vertex.joint, vertex.position, 0);
  }
  std::vector<float> radii;
  for (const Mesh& base : prototype.base_leaves) {
    float& radius = radii.emplace_back(0);
    for (const Vertex& vertex : base.vertices) radius = std::max(radius, glm::length(vertex.position));
  }
  for (const Leaf& leaf : prototype.leaves) add(leaf.joint, leaf.position, radii[leaf.base] * leaf.scale);
  for (const Joint& joint : prototype.joints) add(joint.parent, joint.position, 0);
  return loads;
}

/// The greatest displacement, were every branch on the way to a point at its limit in the same direction.
float reach_of(std::span<const Sway::Branch> branches, std::span<const Load> loads) {
  struct Limit {
    float shift_m = 0;
    float turn_rad = 0;
  };
  std::vector<Limit> limits(branches.size());
  const auto shift_at = [&](size_t joint, float distance_m) {
    return limits[joint].shift_m + limits[joint].turn_rad * distance_m;
  };
  float reach_m = 0;
  for (size_t joint = 1; joint < branches.size(); ++joint) {
    const Sway::Branch& branch = branches[joint];
    const float along_m = glm::distance(branch.origin, branches[branch.parent].origin);
    limits[joint] = {shift_at(branch.parent, along_m),
                     limits[branch.parent].turn_rad + glm::length(branch.bob + branch.swing)};
    reach_m = std::max(reach_m, shift_at(joint, loads[joint].extent_m));
  }
  return reach_m;
}

}  // namespace

float natural_frequency_hz(const Joint& joint, const Timber& timber) {
  if (joint.length_m <= 0) return 0;
  constexpr float first_root = 1.8751F;
  const float sound_m_s = std::sqrt(timber.stiffness_gpa * 1e9F / timber.density_kg_m3);
  return first_root * first_root / (2 * pi) * (joint.radius_m / 2) * sound_m_s / (joint.length_m * joint.length_m);
}

float rigidity_of(const Joint& joint, const Timber& timber) {
  // A tapering stem bends about as a rod of half its first radius does.
  return timber.stiffness_gpa * 1e9F * pi / 4 * std::pow(joint.radius_m / 2, 4.0F);
}

float flex_of(const Joint& joint, const Timber& timber) {
  return flex_under_drag(joint, timber, 0.03F * joint.length_m, most_branch_flex);
}

void Sway::pose(double time_s, std::span<glsl::Bend> bends) const {
  // `bends` may be device memory, which is slow to read.
  thread_local std::vector<glsl::Bend> posed;
  posed.assign(branches.size(), {});
  for (size_t joint = 1; joint < branches.size(); ++joint) {
    const Branch& branch = branches[joint];
    const auto wave = [&](double hz, float phase) {
      const double cycles = hz * time_s + phase;
      return glsl::ripple(static_cast<float>(cycles - static_cast<double>(static_cast<int64_t>(cycles))));
    };
    // Eddies feed each direction in turn, so that no branch runs like a clock.
    const float eddy = 0.3F * wave(0.11 + 0.1 * branch.phase, 7 * branch.phase);
    const glm::vec3 turn = branch.bob * ((0.7F + eddy) * wave(branch.frequency_hz, branch.phase)) +
                           branch.swing * ((0.7F - eddy) * wave(branch.frequency_hz, 5 * branch.phase));
    // It adds nothing at its origin, so it moves with its parent where they join.
    const glsl::Bend& parent = posed[branch.parent];
    posed[joint] = {parent.shift - glm::vec4(glm::cross(turn, branch.origin), 0), parent.turn + glm::vec4(turn, 0)};
  }
  std::ranges::copy(posed, bends.begin());
}

Sway sway_of(const Prototype& prototype, const TreeBounds& bounds) {
  const std::vector<Load> loads = loads_of(prototype);
  Sway sway{std::vector<Sway::Branch>(prototype.joints.size())};
  Random random(1);
  for (size_t index = 1; index < prototype.joints.size(); ++index) {
    const Joint& joint = prototype.joints[index];
    const glm::vec3 heading = normalize_or(loads[index].offset_sum, {0, 1, 0});
    const glm::vec3 level = normalize_or(glm::cross(heading, {0, 1, 0}), {1, 0, 0});
    const float flex = flex_of(joint, prototype.timber);
    sway.branches[index] = {joint.position,
                            joint.parent,
                            level * flex,
                            glm::cross(heading, level) * flex,
                            natural_frequency_hz(joint, prototype.timber),
                            random.unit()};
  }
  // The trunk carries the whole tree, wherever its own stem ends.
  const Joint trunk{.length_m = bounds.height_m(), .radius_m = prototype.joints.front().radius_m};
  const glm::vec3 crown = bounds.crown.size();
  sway.trunk_flex = flex_under_drag(trunk, prototype.timber, (crown.x + crown.z) / 4, most_trunk_flex);
  // Rayleigh's correction for a load at the tip, with a crown as heavy as the trunk.
  sway.trunk_hz = natural_frequency_hz(trunk, prototype.timber) / std::sqrt(1 + 140.0F / 33);
  sway.reach_m = reach_of(sway.branches, loads);
  return sway;
}

}  // namespace forestlod
