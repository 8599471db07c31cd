// Space colonisation: Runions, Lane and Prusinkiewicz 2007.

#include <utility>

#include "core/tree/grow/attractors.hpp"
#include "core/tree/grow/growth.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

/// A node that has sprouted this often without reaching its points gives them up.
constexpr size_t max_children = 3;

/// A place on the old wood, from which new wood may start, or the end of one step of new wood.
struct Node {
  glm::vec3 position{0};
  glm::vec3 heading{0};
  /// The sum of the directions to its points in this round.
  glm::vec3 pull{0};
  /// The tips that it feeds.
  uint32_t tips = 0;
  uint32_t child_count = 0;
  std::array<uint32_t, max_children> children{};

  std::span<uint32_t> sprouts() { return std::span(children).first(child_count); }
};

/// Where a stem will start: at the node `from`, towards its child `first`.
struct Start {
  uint32_t stem = 0;
  float offset_m = 0;
  uint32_t level = 0;
  uint32_t from = 0;
  uint32_t first = 0;
};

/// Even in the envelope's volume. An envelope that is next to empty gets fewer than `op.points`.
std::vector<glm::vec3> scatter_points(const ColoniseOp& op, Random random, const Growth& growth) {
  const float reach_m = growth.size_m * growth.crown.envelope_width;
  std::vector<glm::vec3> points;
  for (int tried = 0; tried < 100 * op.points && std::ssize(points) < op.points; ++tried) {
    const glm::vec3 upright{vary(random, reach_m), random.between(growth.crown.base_share, 1) * growth.size_m,
                            vary(random, reach_m)};
    const glm::vec3 point = glm::conjugate(growth.upright_from_world) * upright;
    if (inside_envelope(growth, point)) points.push_back(point);
  }
  return points;
}

class Coloniser {
 public:
  Coloniser(const ColoniseOp& op, Random random, Growth& growth)
      : op_(op),
        growth_(growth),
        random_(random),
        step_m_(op.step * growth.size_m),
        attractors_(scatter_points(op, random.stream(0), growth), op.influence_steps * step_m_,
                    op.kill_steps * step_m_) {}

  void grow() {
    seed();
    for (int round = 0; round < op_.rounds && advance(); ++round) {
    }
    count_tips();
    lay_stems();
  }

 private:
  void add_node(glm::vec3 position, glm::vec3 heading) {
    attractors_.meet(static_cast<uint32_t>(nodes_.size()), position);
    nodes_.push_back({position, heading});
  }

  /// Nodes along the last level: a step apart, or further where they would far outnumber the points.
  void seed() {
    std::vector<uint32_t> bearers;
    float total_m = 0;
    for (const Family& family : growth_.families) {
      for (uint32_t index = family.first_stem; index < family.first_stem + family.stem_count; ++index) {
        bearers.push_back(index);
        total_m += growth_.skeleton.stems[index].length_m - growth_.skeleton.stems[index].start_m;
      }
    }
    const float spacing_m = std::max(step_m_, total_m / static_cast<float>(4 * op_.points));
    float ahead_m = spacing_m / 2;
    for (const uint32_t index : bearers) {
      const Stem& stem = growth_.skeleton.stems[index];
      while (stem.start_m + ahead_m < stem.length_m) {
        const float offset_m = stem.start_m + ahead_m;
        const StemPoint point = stem.point_at(offset_m);
        seeds_.push_back({index, offset_m, stem.level + 1, static_cast<uint32_t>(nodes_.size())});
        add_node(point.position, point.frame * z_axis);
        ahead_m += spacing_m;
      }
      ahead_m = std::max(ahead_m - (stem.length_m - stem.start_m), 0.0F);
    }
  }

  /// The nodes that some point pulls on.
  std::vector<uint32_t> gather_pulls() {
    std::vector<uint32_t> pulled;
    for (const Attractor& point : attractors_.all()) {
      if (!point.nearest_node) continue;
      Node& node = nodes_[*point.nearest_node];
      const bool first = node.pull == glm::vec3(0);
      // A node between its points would repeat its last sprout for ever, so later sprouts follow one point alone.
      if (node.child_count == max_children || (node.child_count > 0 && !first)) continue;
      if (first) pulled.push_back(*point.nearest_node);
      node.pull += (point.position - node.position) / std::sqrt(point.distance_m2);
    }
    return pulled;
  }

  /// One round. False when nothing grew.
  bool advance() {
    const size_t before = nodes_.size();
    for (const uint32_t index : gather_pulls()) {
      Node& node = nodes_[index];
      const glm::vec3 pull = normalize_or(std::exchange(node.pull, glm::vec3(0)), node.heading);
      const bool starts_stem = index < seeds_.size() || node.child_count > 0;
      const bool full = nodes_.size() - seeds_.size() >= op_.max_segments() || (starts_stem && stems_ == op_.points);
      if (full || node.child_count == max_children) continue;
      stems_ += starts_stem ? 1 : 0;
      const glm::vec3 wander{vary(random_, op_.wander), vary(random_, op_.wander), vary(random_, op_.wander)};
      const glm::vec3 heading = normalize_or(pull + node.heading * op_.stiffness + y_axis * op_.rise + wander, pull);
      node.children[node.child_count++] = static_cast<uint32_t>(nodes_.size());
      add_node(node.position + heading * step_m_, heading);
    }
    return nodes_.size() > before;
  }

  /// Also puts each node's heaviest child first, to carry its stem on.
  void count_tips() {
    for (size_t index = nodes_.size(); index-- > 0;) {
      Node& node = nodes_[index];
      node.tips = node.child_count == 0 ? 1 : 0;
      for (uint32_t& child : node.sprouts()) {
        node.tips += nodes_[child].tips;
        if (nodes_[child].tips > nodes_[node.children[0]].tips) std::swap(child, node.children[0]);
      }
    }
  }

  /// The pipe model: a radius to the power `pipe_power` is the sum of those that it feeds.
  float pipe_radius_m(const Node& node) const {
    return op_.tip_radius_m * portable::pow(static_cast<float>(node.tips), 1 / op_.pipe_power);
  }

  /// Follows the heaviest children to a tip, and queues the others.
  Stem lay_stem(const Start& start, std::vector<Start>& queue) {
    const Stem& parent = growth_.skeleton.stems[start.stem];
    const auto index = static_cast<uint32_t>(growth_.skeleton.stems.size());
    Stem stem{.parent = start.stem, .parent_offset_m = start.offset_m, .level = start.level, .taper = 0};
    const float share = start.from < seeds_.size() ? branch_radius_share : 1;
    stem.radius_m = std::min(pipe_radius_m(nodes_[start.first]), share * parent.radius_at(start.offset_m));
    stem.points.push_back({nodes_[start.from].position, parent.point_at(start.offset_m).frame});
    for (uint32_t at = start.first;; at = nodes_[at].children[0]) {
      Node& node = nodes_[at];
      glm::quat& frame = stem.points.back().frame;
      frame = glm::normalize(turn_between(frame * z_axis, node.heading) * frame);
      stem.length_m = step_m_ * static_cast<float>(stem.points.size());
      const float radius_m = pipe_radius_m(node);
      stem.points.push_back({node.position, frame, radius_m < stem.radius_m ? radius_m / stem.radius_m : 1});
      if (node.child_count == 0) return stem;
      for (const uint32_t child : node.sprouts().subspan(1))
        queue.push_back({index, stem.length_m, start.level, at, child});
    }
  }

  void lay_stems() {
    std::vector<Start> queue;
    for (const Start& seed : seeds_) {
      for (const uint32_t child : nodes_[seed.from].sprouts()) queue.emplace_back(seed).first = child;
    }
    growth_.families.clear();
    for (size_t next = 0; next < queue.size(); ++next) {
      const Start start = queue[next];
      Stem stem = lay_stem(start, queue);
      growth_.families.push_back({.first_stem = static_cast<uint32_t>(growth_.skeleton.stems.size()),
                                  .stem_count = 1,
                                  .key = random_.stream(start.first).bits(),
                                  .vigour = std::min(0.2F + 0.1F * stem.length_m / step_m_, 1.0F)});
      growth_.skeleton.stems.push_back(std::move(stem));
    }
  }

  const ColoniseOp& op_;
  Growth& growth_;
  Random random_;
  float step_m_;
  Attractors attractors_;
  /// The seeds come first, and children after their parents.
  std::vector<Node> nodes_;
  std::vector<Start> seeds_;
  int stems_ = 0;
};

}  // namespace

void apply(const ColoniseOp& op, Random random, Growth& growth) { Coloniser(op, random, growth).grow(); }

}  // namespace forestlod
