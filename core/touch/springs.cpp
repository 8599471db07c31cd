#include "core/touch/springs.hpp"

#include <algorithm>

#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/sway.hpp"

namespace forestlod {
namespace {

/// A fresh leaf, and the air that it drags, for each square of its length.
constexpr float leaf_kg_m2 = 0.15F;
constexpr float leaf_hz = 3.7F;
constexpr float least_hz = 0.8F;
constexpr float damping_ratio = 0.2F;
/// Leafy stems are damped by the air. This brings the widest swing under a millimetre in about three seconds.
constexpr float least_decay_per_s = 2.6F;

/// Masses, summed so that their inertia about any point follows.
struct Load {
  double mass_kg = 0;
  glm::dvec3 moment{0};
  double second_moment = 0;

  void add(double kg, glm::dvec3 place) { add({kg, kg * place, kg * glm::dot(place, place)}); }
  void add(const Load& other) {
    mass_kg += other.mass_kg;
    moment += other.moment;
    second_moment += other.second_moment;
  }
  double inertia_about(glm::dvec3 pivot) const {
    return second_moment - 2 * glm::dot(moment, pivot) + mass_kg * glm::dot(pivot, pivot);
  }
};

}  // namespace

float Spring::frequency() const { return std::max(std::sqrt(stiffness_nm / inertia_kg_m2), 2 * pi * least_hz); }

std::vector<Spring> stem_springs(const Prototype& prototype, const Hinges& hinges) {
  const std::vector<Joint>& joints = prototype.joints;
  std::vector<Load> loads(joints.size());
  std::vector<Spring> springs(joints.size());
  for (const Leaf& leaf : prototype.leaves) {
    loads[leaf.joint].add(leaf_kg_m2 * std::pow(hinges.sphere_of(leaf).radius, 2), leaf.position);
  }
  std::vector<float> barks_m2(joints.size());
  for (const Mesh& wood : prototype.wood) {
    for (size_t triangle = 0; triangle < wood.triangles(); ++triangle)
      barks_m2[joint_of_triangle(wood, triangle)] += glm::length(area_normal(wood, triangle)) / 2;
  }
  for (auto index = static_cast<uint32_t>(joints.size()); index-- > 0;) {
    const Joint& joint = joints[index];
    const Sphere& own = hinges.spheres[index];
    Spring& spring = springs[index];
    spring.reach_m = std::max(spring.reach_m, glm::distance(own.centre, joint.position) + own.radius);
    // A cone, whose inertia about its base is a tenth of its mass by its length squared.
    const float wood_kg = prototype.timber.density_kg_m3 * pi * joint.radius_m * joint.radius_m * joint.length_m / 3;
    const glm::vec3 heading = normalize_or(own.centre - joint.position, {0, 1, 0});
    loads[index].add(wood_kg, joint.position + heading * (joint.length_m / std::sqrt(10.0F)));
    if (wood_kg > 0) {
      spring.inertia_kg_m2 = std::max(static_cast<float>(loads[index].inertia_about(joint.position)), 1e-9F);
      spring.stiffness_nm = 3 * rigidity_of(joint, prototype.timber) / joint.length_m;
      const float drawn_radius_m = barks_m2[index] / (pi * joint.length_m);
      spring.firmness_nm = spring.stiffness_nm * std::pow(std::max(drawn_radius_m / joint.radius_m, 1.0F), 4.0F);
    }
    if (is_rooted(joints, index)) continue;
    loads[joint.parent].add(loads[index]);
    float& parents_m = springs[joint.parent].reach_m;
    parents_m = std::max(parents_m, glm::distance(joint.position, joints[joint.parent].position) + spring.reach_m);
  }
  return springs;
}

Spring leaf_spring(float length_m) {
  const float inertia = std::max(leaf_kg_m2 * std::pow(length_m, 4.0F) / 3, 1e-12F);
  return {inertia, inertia * std::pow(2 * pi * leaf_hz, 2.0F), length_m};
}

glm::vec3 free_rate(const Spring& spring, const Swing& swing, float step_s, float fastest_m_s) {
  const float frequency = spring.frequency();
  const float decay = std::max(damping_ratio * frequency, least_decay_per_s);
  const glm::vec3 rate = (swing.rate - swing.angles * (step_s * frequency * frequency)) /
                         (1 + step_s * (2 * decay + step_s * frequency * frequency));
  return rate * std::min(fastest_m_s / (glm::length(rate) * spring.reach_m + 1e-12F), 1.0F);
}

bool has_settled(const Spring& spring, const Swing& swing, float unseen_m) {
  return (glm::length(swing.angles) + glm::length(swing.rate) / spring.frequency()) * spring.reach_m < unseen_m;
}

}  // namespace forestlod
