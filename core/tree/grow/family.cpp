// The course of one stem and its forks: the paper's sections 4.1, 4.2 and 4.8.

#include "core/tree/grow/growth.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

using portable::turn;

/// The growing end of a fork.
struct Shoot {
  StemPoint tip;
  /// Added to each segment's curve, to undo the angle of its splits by the end.
  float return_deg = 0;
  Random random;
  /// Its place in the family's plan of splits, if there is one.
  uint32_t planned = 0;
};

/// Grows all the forks a segment at a time, so that they lie in the order in which they start.
class FamilyGrower {
 public:
  FamilyGrower(const StemForm& form, StemSize size, glm::quat frame, Random random, std::vector<Split> plan)
      : form_(form),
        size_(size),
        segments_(static_cast<float>(form.segments)),
        random_(random),
        helix_axis_(frame * z_axis),
        split_debt_(random_.unit()),
        plan_(std::move(plan)) {
    std::ranges::sort(plan_, {}, [](const Split& split) { return std::pair(split.start(), split.fork); });
    if (is_helix()) frame = frame * turn(x_axis, -form.curve_var_deg);
    add_fork({.tip = {.frame = frame}, .random = random_.stream(0)}, 0, 0);
  }

  std::vector<Stem> grow() && {
    for (int segment = 1; segment <= form_.segments; ++segment) {
      const size_t forks = stems_.size();
      for (size_t fork = 0; fork < forks; ++fork) {
        Shoot& shoot = shoots_[fork];
        shoot.tip.position += shoot.tip.frame * z_axis / segments_;
        if (segment < form_.segments) bend(shoot, segment);
        stems_[fork].points.push_back(shoot.tip);
        if (form_.may_split(segment)) split(fork, segment);
      }
    }
    return std::move(stems_);
  }

 private:
  bool is_helix() const { return form_.curve_var_deg < 0; }
  bool at_base_split() const { return !has_split_ && form_.base_splits > 0; }

  void add_fork(const Shoot& shoot, size_t parent, int segment) {
    const float start = static_cast<float>(segment) / segments_;
    Stem& stem = stems_.emplace_back(Stem{.parent = static_cast<uint32_t>(parent),
                                          .parent_offset_m = start,
                                          .start_m = start,
                                          .length_m = 1,
                                          .taper = form_.taper});
    stem.points.reserve(static_cast<size_t>(form_.segments - segment) + 1);
    stem.points.push_back(shoot.tip);
    shoots_.push_back(shoot);
  }

  float curve_deg(int segment) const {
    if (form_.curve_back_deg == 0) return form_.curve_deg / segments_;
    return (2 * segment < form_.segments ? form_.curve_deg : form_.curve_back_deg) / (segments_ / 2);
  }

  /// The growth force. Wood yields to it inversely as its radius, but the thinnest only twice as much as that of 1 cm.
  glm::quat forced(glm::quat frame, float girth, int segment) const {
    const float radius_m =
        size_.radius_m * girth * (1 - cone_taper(form_.taper) * static_cast<float>(segment) / segments_);
    const float pull =
        glm::radians(form_.force_deg_m) * size_.length_m / segments_ * 0.01F / std::max(radius_m, 0.005F);
    const glm::vec3 heading = frame * z_axis;
    const glm::vec3 pulled = heading + normalize_or(form_.force_direction, glm::vec3(0)) * pull;
    return turn_between(heading, normalize_or(pulled, heading)) * frame;
  }

  void bend(Shoot& shoot, int segment) const {
    glm::quat frame = shoot.tip.frame;
    if (is_helix()) frame = turn(helix_axis_, 360 / segments_) * frame;
    const float down_deg = vary(shoot.random, std::max(form_.curve_var_deg, 0.0F)) / segments_;
    const float sideways_deg = vary(shoot.random, form_.sideways_var_deg) / segments_;
    frame = frame * turn(x_axis, curve_deg(segment) + shoot.return_deg + down_deg) * turn(y_axis, sideways_deg);
    if (form_.attraction_up != 0) {
      const glm::vec3 heading = frame * z_axis;
      const float declination = declination_deg(heading);
      const float rise_deg = form_.attraction_up * declination * portable::cos_sin(declination).y / segments_;
      frame = raised(frame, heading, std::clamp(rise_deg, declination - 180, declination));
    }
    if (form_.twist_deg != 0) frame = frame * turn(z_axis, form_.twist_deg / segments_);
    if (form_.force_deg_m != 0) frame = forced(frame, shoot.tip.girth, segment);
    shoot.tip.frame = glm::normalize(frame);
  }

  /// Error diffusion: what one segment's whole number of splits leaves over is owed by the next.
  int next_split_count() {
    if (at_base_split()) return form_.base_splits;
    split_debt_ += form_.splits_per_segment;
    const float whole = std::floor(split_debt_);
    split_debt_ -= whole;
    return static_cast<int>(whole);
  }

  /// Turns way `way` of the `ways` that leave a split. Upright wood opens like a vase; level wood fans out.
  void diverge(Shoot& shoot, int way, int ways, int segment) const {
    const glm::vec3 heading = shoot.tip.frame * z_axis;
    const float declination = declination_deg(heading);
    const float opening_deg = form_.split_angle_deg + vary(shoot.random, form_.split_angle_var_deg);
    const float draw = shoot.random.unit();
    const float share = static_cast<float>(way) / static_cast<float>(ways);
    glm::quat& frame = shoot.tip.frame;
    float split_deg = std::max(opening_deg - declination, 0.0F);
    if (split_deg > 0 || at_base_split()) {
      split_deg = std::max(split_deg, opening_deg / 2);
      frame = frame * turn(z_axis, 360 * share + 60 * (draw - 0.5F)) * turn(x_axis, split_deg);
    } else {
      const float spread_deg = 20 + 0.75F * (30 + std::abs(declination - 90)) * draw * draw;
      frame = turn(y_axis, way % 2 == segment % 2 ? spread_deg : -spread_deg) * frame;
    }
    shoot.return_deg = -split_deg / static_cast<float>(form_.segments - segment);
  }

  void split(size_t fork, int segment) {
    const auto planned = std::ranges::equal_range(plan_, std::pair(shoots_[fork].planned, segment), {}, &Split::start);
    const int ways =
        1 + (form_.split_error == SplitError::level ? static_cast<int>(planned.size()) : next_split_count());
    if (ways == 1) return;
    shoots_[fork].tip.girth *= portable::pow(static_cast<float>(ways), -form_.split_thinning / 2);
    for (int way = 1; way < ways; ++way) {
      Shoot clone{.tip = shoots_[fork].tip, .random = Random(shoots_[fork].random.bits())};
      if (!planned.empty()) clone.planned = planned[way - 1].fork;
      diverge(clone, way, ways, segment);
      add_fork(clone, fork, segment);
    }
    diverge(shoots_[fork], 0, ways, segment);
    stems_[fork].points.back().frame = shoots_[fork].tip.frame;
    has_split_ = true;
  }

  const StemForm& form_;
  StemSize size_;
  float segments_;
  Random random_;
  glm::vec3 helix_axis_;
  float split_debt_;
  std::vector<Split> plan_;
  bool has_split_ = false;
  std::vector<Stem> stems_;
  std::vector<Shoot> shoots_;
};

}  // namespace

std::vector<Stem> grow_family(const StemForm& form, StemSize size, glm::quat frame, Random random,
                              LevelSplitter& splitter) {
  std::vector<Split> plan = form.split_error == SplitError::level ? splitter.next_family() : std::vector<Split>();
  return FamilyGrower(form, size, frame, random, std::move(plan)).grow();
}

}  // namespace forestlod
