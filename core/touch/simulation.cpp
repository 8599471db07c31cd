#include "core/touch/simulation.hpp"

#include <algorithm>
#include <map>

#include "core/base/cancel.hpp"
#include "core/base/stopwatch.hpp"
#include "core/touch/near_parts.hpp"
#include "core/touch/tree_grid.hpp"

namespace forestlod {
namespace {

constexpr float step_s = 1.0F / steps_per_second;
/// A step is cut into parts in which no point of a body moves farther.
constexpr float longest_move_m = 0.06F;
constexpr int most_parts = 64;
/// The mouse can be faster than this, and past the second distance its ball jumps.
constexpr float steered_m_s = 8;
constexpr float farthest_steered_m = 10;

/// What all the trees of one stand share.
struct StandRig {
  StandRig(RTCDevice device, const Stand& stand)
      : springs(stem_springs(stand.prototype, stand.hinges)), shapes(device, stand.prototype) {}

  std::vector<Spring> springs;
  PartShapes shapes;
  std::vector<glsl::Bend> bends;
  double bends_time_s = -1;
};

Box box_around(const Box& box, const Rigid& pose) {
  const glm::mat3 axes = glm::mat3_cast(pose.turn);
  const glm::vec3 half = glm::mat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) * (box.size() / 2.0F);
  return {pose * box.centre() - half, pose * box.centre() + half};
}

}  // namespace

class Simulation::World {
 public:
  explicit World(const Scene& scene) : scene_(scene), grid_(scene.stands), limb_boxes_(scene.bodies.limb_count) {
    for (const Body& body : scene.bodies.all) {
      std::ranges::move(make_probes(body.mesh), std::back_inserter(patches_));
      for (const Vertex& vertex : body.mesh.vertices) limb_boxes_[vertex.joint].add(vertex.position);
    }
  }

  void advance_to(double time_s, const Environment& environment) {
    const auto last = static_cast<int64_t>(std::floor(time_s * steps_per_second + 1e-6));
    if (next_step_ > last) return;
    times_ = {};
    for (; next_step_ <= last; ++next_step_) {
      throw_if_cancelled();
      // Half a step could not be taken up again.
      const CancelScope whole(nullptr);
      step(static_cast<double>(next_step_) / steps_per_second, environment);
    }
  }

  Stir stir() const {
    Stir stir{limbs_, {}, times_};
    for (const auto& [id, tree] : trees_) {
      if (!tree.at_rest()) stir.trees.push_back({id.stand, id.tree, tree.bending()});
    }
    return stir;
  }

  std::optional<glm::vec3> steered_foot;

 private:
  void step(double time_s, const Environment& environment) {
    std::vector<Rigid> next = scene_.bodies.limbs_at(time_s, scene_.terrain);
    if (limbs_.empty()) limbs_ = next;
    if (const Body* body = scene_.bodies.steered()) steer(limbs_[body->first_limb].shift, next[body->first_limb].shift);
    if (!environment.interaction) trees_.clear();
    float farthest_m = 0;
    for (size_t limb = 0; limb < next.size(); ++limb) {
      const Box& box = limb_boxes_[limb];
      farthest_m =
          std::max(farthest_m, farthest_apart_m(limbs_[limb], next[limb], {box.centre(), glm::length(box.size()) / 2}));
    }
    const int parts = std::clamp(static_cast<int>(std::ceil(farthest_m / longest_move_m)), 1, most_parts);
    spent_ = {};
    weather_changed_ = environment.features().wind || std::exchange(environment_, environment) != environment;
    std::vector<LimbMove> moves(next.size());
    for (int part = 0; part < parts && environment.interaction; ++part) {
      const glm::vec2 along = glm::vec2(part, part + 1) / static_cast<float>(parts);
      for (size_t limb = 0; limb < next.size(); ++limb)
        moves[limb] = limbs_[limb] == next[limb] ? LimbMove{next[limb], next[limb]}
                                                 : LimbMove{between(limbs_[limb], next[limb], along[0]),
                                                            between(limbs_[limb], next[limb], along[1])};
      push_trees(moves, time_s, environment, step_s / static_cast<float>(parts));
    }
    spent_.longest_ms = spent_.total_ms();
    if (spent_.steps > 0) times_.add(spent_);
    limbs_ = std::move(next);
  }

  void steer(glm::vec3& last, glm::vec3& next) const {
    const glm::vec3 goal = steered_foot.value_or(next);
    const float away_m = glm::distance(last, goal);
    if (away_m > farthest_steered_m) last = goal;
    next = glm::mix(last, goal, std::min(steered_m_s * step_s / (away_m + 1e-9F), 1.0F));
  }

  /// Each limb's, over its whole move and as far out as its rays go.
  std::vector<Box> boxes_of(std::span<const LimbMove> moves) const {
    std::vector<Box> boxes;
    for (size_t limb = 0; limb < moves.size(); ++limb) {
      Box box = box_around(limb_boxes_[limb], moves[limb].from);
      box.add(box_around(limb_boxes_[limb], moves[limb].to));
      boxes.push_back({box.low - feeling_m, box.high + feeling_m});
    }
    return boxes;
  }

  StandRig& rig_of(uint32_t stand) {
    return rigs_.try_emplace(stand, device_.get(), scene_.stands[stand]).first->second;
  }

  /// Gives a state to each of `near`, and takes it from the others once they are at rest. Returns those to be stepped.
  std::vector<TreeId> wake_and_sleep(std::span<const TreeId> near, std::span<const TreeId> near_motion) {
    std::erase_if(trees_, [&](const auto& tree) {
      return tree.second.at_rest() && !std::ranges::binary_search(near, tree.first);
    });
    for (const TreeId id : near) {
      const Stand& stand = scene_.stands[id.stand];
      trees_.try_emplace(id, stand, rig_of(id.stand).springs, stand.trees[id.tree].scale);
    }
    std::vector<TreeId> awake;
    for (auto& [id, tree] : trees_) {
      if (weather_changed_ || std::ranges::binary_search(near_motion, id)) tree.disturb();
      if (!tree.leans_at_rest()) awake.push_back(id);
    }
    return awake;
  }

  TreeInWeather in_weather(TreeId id, const MovingTree& moving, double time_s, const Environment& environment) {
    const Stand& stand = scene_.stands[id.stand];
    const Tree& tree = stand.trees[id.tree];
    StandRig& rig = rig_of(id.stand);
    rig.bends.resize(environment.features().wind ? stand.sway.branches.size() : 0);
    if (!rig.bends.empty() && std::exchange(rig.bends_time_s, time_s) != time_s) stand.sway.pose(time_s, rig.bends);
    return {stand,
            tree,
            moving,
            season_of(environment.season(), stand.crown, tree.random),
            gust_on(environment.wind(time_s), stand.crown, tree),
            rig.bends};
  }

  void push_trees(std::span<const LimbMove> moves, double time_s, const Environment& environment, float lasts_s) {
    Stopwatch watch;
    const auto lap = [&](double& total_ms) { total_ms += 1000 * std::exchange(watch, {}).seconds(); };
    const std::vector<Box> boxes = boxes_of(moves);
    std::vector<Box> moving_boxes;
    for (size_t limb = 0; limb < moves.size(); ++limb) {
      if (moves[limb].from != moves[limb].to) moving_boxes.push_back(boxes[limb]);
    }
    const std::vector<TreeId> near = grid_.trees_near(boxes, environment.wind(time_s));
    lap(spent_.refit_ms);
    // An engine would rig its prototypes as it loads them.
    for (const TreeId id : near) rig_of(id.stand);
    watch = {};
    const std::vector<TreeId> awake = wake_and_sleep(near, grid_.trees_near(moving_boxes, {}));
    NearParts parts;
    std::vector<size_t> ends;
    for (const TreeId id : awake) {
      add_near_parts(in_weather(id, trees_.at(id), time_s, environment), boxes, rig_of(id.stand).shapes, parts);
      ends.push_back(parts.sources.size());
    }
    finder_.refit(std::move(parts.placed));
    lap(spent_.refit_ms);

    const std::vector<Contact> contacts = finder_.cast(patches_, moves);
    lap(spent_.rays_ms);
    if (!contacts.empty()) spent_.steps = 1;

    auto contact = contacts.begin();
    for (auto end = ends.begin(); const TreeId id : awake) {
      const Tree& tree = scene_.stands[id.stand].trees[id.tree];
      std::vector<Push> pushes;
      for (; contact != contacts.end() && contact->part < *end; ++contact) {
        const PartSource& source = parts.sources[contact->part];
        pushes.push_back({source.id, to_tree(tree, contact->point) - source.blown, turn_to_tree(tree, contact->normal),
                          (skin_m - contact->gap_m) / tree.scale});
      }
      trees_.at(id).step(pushes, lasts_s);
      ++end;
    }
    lap(spent_.solve_ms);
  }

  const Scene& scene_;
  TreeGrid grid_;
  std::vector<ProbePatch> patches_;
  /// In the bodies' own space.
  std::vector<Box> limb_boxes_;
  DeviceHandle device_ = new_device();
  std::map<uint32_t, StandRig> rigs_;
  ContactFinder finder_{device_.get()};
  std::map<TreeId, MovingTree> trees_;
  std::vector<Rigid> limbs_;
  int64_t next_step_ = 0;
  /// Of this step, and of all since the last `advance_to` began.
  StepTimes spent_;
  StepTimes times_;
  Environment environment_;
  bool weather_changed_ = false;
};

Simulation::Simulation(const Scene& scene) : world_(std::make_unique<World>(scene)) {}
Simulation::~Simulation() = default;

void Simulation::advance_to(double time_s, const Environment& environment) { world_->advance_to(time_s, environment); }
void Simulation::steer(std::optional<glm::vec3> foot) { world_->steered_foot = foot; }
Stir Simulation::stir() const { return world_->stir(); }

}  // namespace forestlod
