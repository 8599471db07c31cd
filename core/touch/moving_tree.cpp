#include "core/touch/moving_tree.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace forestlod {
namespace {

/// The lightest hinges take a push first. What they cannot take passes to their carriers too slowly, so each later
/// round evens the mobilities further: they are raised to this power.
constexpr std::array round_powers{1.0F, 0.5F, 0.0F};
constexpr int sweeps_a_round = 8;
constexpr float widest_rooted_rad = 1.5F;
constexpr float widest_stem_rad = 2.4F;
constexpr float widest_leaf_rad = 2.2F;
/// Pushes are linear in the turns, which holds up to about this in a step.
constexpr float longest_stem_step_rad = 0.5F;
constexpr float longest_leaf_step_rad = 1;
/// A body pushes no harder, at no more than this height, so it passes through a stout trunk and does not fell it.
constexpr float strongest_push_n = 1000;
constexpr float longest_lever_m = 2;
constexpr float fastest_return_m_s = 3;
/// The share of a push that carries on as speed. With all of it, a body dropped into a crown would fling it.
constexpr float carried_on = 0.5F;
constexpr float unseen_m = 0.0003F;

glm::vec3 no_longer_than(glm::vec3 v, float most) { return v * std::min(most / (glm::length(v) + 1e-20F), 1.0F); }

}  // namespace

/// A hinge in this step. Its vectors are in tree space as it is posed.
struct MovingTree::Hinge {
  PartId part;
  Spring spring;
  glm::quat parents_turn;
  glm::vec3 pivot;
  glm::vec3 angles;
  /// Its turn in this step, and what that would be with no push.
  glm::vec3 step;
  glm::vec3 free_step;
  float widest_rad;
  float longest_step_rad;
  float mobility = 0;

  /// Whether a limit stops it from turning further about `axis`.
  bool is_stopped(glm::vec3 axis) const {
    const auto at_limit = [&](glm::vec3 v, float most) {
      return glm::dot(v, axis) > 0.5F * most * glm::length(axis) && glm::dot(v, v) > 0.98F * most * most;
    };
    return at_limit(step, longest_step_rad) || at_limit(angles + step, widest_rad);
  }
  void turn(glm::vec3 more) {
    step = no_longer_than(no_longer_than(angles + step + more, widest_rad) - angles, longest_step_rad);
  }
};

class MovingTree::Solver {
 public:
  Solver(MovingTree& tree, float step_s) : tree_(tree), step_s_(step_s), of_stems_(tree.stems_.size(), none) {
    for (const Turn& turn : tree.bending_.joints) index_of({turn.index});
    for (const Turn& turn : tree.bending_.leaves)
      index_of({tree.stand_.prototype.leaves[turn.index].joint, turn.index});
  }

  void add(const Push& push) {
    const std::vector<Joint>& joints = tree_.stand_.prototype.joints;
    const size_t first = levers_.size();
    const auto add_lever = [&](const PartId& part) {
      const uint32_t hinge = index_of(part);
      const glm::vec3 axis = glm::cross(push.point - hinges[hinge].pivot, push.normal);
      // On too short a lever, no turn could bring the point out.
      if (glm::length(axis) > push.need_m) levers_.push_back({hinge, axis});
    };
    if (push.part.leaf && rank_of_hinge(tree_.stand_.hinges.of_leaves[*push.part.leaf]) > 0) add_lever(push.part);
    for (uint32_t joint = push.part.joint;; joint = joints[joint].parent) {
      if (tree_.springs_[joint].inertia_kg_m2 > 0) add_lever({joint});
      if (is_rooted(joints, joint)) break;
    }
    rows_.push_back({first, levers_.size() - first, push.need_m});
  }

  void solve() {
    for (const float power : round_powers) {
      for (Hinge& hinge : hinges) {
        const Spring& spring = hinge.spring;
        const float reach_m2 = spring.reach_m * spring.reach_m;
        hinge.mobility =
            std::pow(reach_m2 / (spring.inertia_kg_m2 + step_s_ * step_s_ * spring.stiffness_nm), power) / reach_m2;
      }
      for (int sweep = 0; sweep < sweeps_a_round; ++sweep) {
        for (const Row& row : rows_) meet(std::span(levers_).subspan(row.first, row.count), row.need_m);
      }
    }
  }

  std::vector<Hinge> hinges;

 private:
  static constexpr uint32_t none = ~0U;

  struct Lever {
    uint32_t hinge;
    /// The point moves along its normal by this vector's product with the hinge's turn.
    glm::vec3 axis;
  };

  struct Row {
    size_t first;
    size_t count;
    float need_m;
  };

  uint32_t index_of(const PartId& part) {
    uint32_t& index = part.leaf ? of_leaves_.try_emplace(*part.leaf, none).first->second : of_stems_[part.joint];
    if (index != none) return index;
    const Prototype& prototype = tree_.stand_.prototype;
    const Joint& joint = prototype.joints[part.joint];
    const Rigid parent = part.leaf                                 ? tree_.posed_[part.joint]
                         : is_rooted(prototype.joints, part.joint) ? Rigid()
                                                                   : tree_.posed_[joint.parent];
    const Spring spring = tree_.spring_of(part);
    const Swing& swing = tree_.swing_of(part);
    const glm::vec3 free =
        swing.angles + free_rate(spring, swing, step_s_, fastest_return_m_s / tree_.scale_) * step_s_;
    const glm::vec3 step = parent.turn * angles_of(turn_by(free) * glm::conjugate(turn_by(swing.angles)));
    const float scale = tree_.scale_;
    const float torque_nm = strongest_push_n * std::min(spring.reach_m * scale, longest_lever_m);
    const float yields_rad = torque_nm / (spring.firmness_nm * scale * scale * scale + 1e-12F);
    hinges.push_back(
        {part, spring, parent.turn, parent * (part.leaf ? prototype.leaves[*part.leaf].position : joint.position),
         parent.turn * swing.angles, step, step,
         part.leaf
             ? widest_leaf_rad
             : std::min(is_rooted(prototype.joints, part.joint) ? widest_rooted_rad : widest_stem_rad, yields_rad),
         part.leaf ? longest_leaf_step_rad : longest_stem_step_rad});
    return index = static_cast<uint32_t>(hinges.size() - 1);
  }

  void meet(std::span<const Lever> levers, float need_m) {
    for (const Lever& lever : levers) need_m -= glm::dot(lever.axis, hinges[lever.hinge].step);
    if (need_m <= 0) return;
    const auto mobility = [&](const Lever& lever) {
      return hinges[lever.hinge].is_stopped(lever.axis) ? 0 : hinges[lever.hinge].mobility;
    };
    float give = 0;
    for (const Lever& lever : levers) give += mobility(lever) * glm::dot(lever.axis, lever.axis);
    if (give <= 0) return;
    for (const Lever& lever : levers) hinges[lever.hinge].turn(lever.axis * (mobility(lever) / give * need_m));
  }

  MovingTree& tree_;
  float step_s_;
  std::vector<uint32_t> of_stems_;
  std::unordered_map<uint32_t, uint32_t> of_leaves_;
  std::vector<Lever> levers_;
  std::vector<Row> rows_;
};

MovingTree::MovingTree(const Stand& stand, std::span<const Spring> stems, float scale)
    : stand_(stand),
      springs_(stems),
      scale_(scale),
      stems_(stems.size()),
      leaves_(stand.prototype.leaves.size()),
      posed_(stems.size()) {}

Spring MovingTree::spring_of(const PartId& part) const {
  return part.leaf ? leaf_spring(stand_.hinges.sphere_of(stand_.prototype.leaves[*part.leaf]).radius)
                   : springs_[part.joint].scaled(scale_);
}

Rigid MovingTree::pose_of(const PartId& part) const {
  if (!part.leaf || leaves_[*part.leaf].at_rest()) return posed_[part.joint];
  const glm::vec3 stalk = stand_.prototype.leaves[*part.leaf].position;
  return posed_[part.joint] * Rigid::about(stalk, turn_by(leaves_[*part.leaf].angles));
}

void MovingTree::step(std::span<const Push> pushes, float step_s) {
  calm_s_ += step_s;
  leans_ = std::ranges::any_of(pushes, [](const Push& push) { return push.need_m > 0; });
  if (pushes.empty() && at_rest()) return;
  Solver solver(*this, step_s);
  for (const Push& push : pushes) solver.add(push);
  solver.solve();

  bending_ = {};
  for (const Hinge& hinge : solver.hinges) {
    Swing& swing = swing_of(hinge.part);
    if (swing.at_rest() && hinge.step == glm::vec3(0)) continue;
    const auto after = [&](glm::vec3 step) {
      return angles_of(turn_by(glm::conjugate(hinge.parents_turn) * step) * turn_by(swing.angles));
    };
    const glm::vec3 angles = no_longer_than(after(hinge.step), hinge.widest_rad);
    const bool pushed = hinge.step != hinge.free_step;
    swing = {angles, (angles - swing.angles) * ((pushed ? carried_on : 1) / step_s)};
    if (!pushed && has_settled(hinge.spring, swing, unseen_m / scale_)) swing = {};
    if (!swing.at_rest())
      (hinge.part.leaf ? bending_.leaves : bending_.joints)
          .push_back({hinge.part.leaf.value_or(hinge.part.joint), angles});
  }
  for (std::vector<Turn>* turns : {&bending_.joints, &bending_.leaves}) std::ranges::sort(*turns, {}, &Turn::index);
  posed_ = pose_joints(stand_.prototype.joints, bending_.joints);
}

}  // namespace forestlod
