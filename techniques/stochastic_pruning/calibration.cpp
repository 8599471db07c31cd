#include "techniques/stochastic_pruning/calibration.hpp"

#include <algorithm>
#include <bitset>
#include <numeric>
#include <utility>

#include "core/bake/canvas.hpp"
#include "core/base/parallel.hpp"

namespace forestlod::stochastic_pruning {
namespace {

/// Calibrations are this far apart, so that leaves drift slowly between them.
constexpr float octaves_a_calibration = 0.5F;
constexpr Correction no_correction{.stretch = glm::vec3(1), .gain = 1};

/// The samples of a square frame that triangles hide, in parallel projection. A Canvas would also shade them.
class Silhouette {
 public:
  explicit Silhouette(const Quad& frame)
      : centre_(frame.centre),
        to_px_(glm::mat2x3(frame.tangent, frame.binormal) * (middle_px / glm::dot(frame.tangent, frame.tangent))) {}

  void add(const PlacedTriangle& triangle) {
    const auto corner = [&](uint32_t index) { return (triangle.corner(index) - centre_) * to_px_ + middle_px; };
    const glm::vec2 a = corner(0);
    const glm::vec2 b = corner(1);
    const glm::vec2 c = corner(2);
    const auto sample_under = [](glm::vec2 px) { return glm::ivec2(glm::clamp(px, 0.0F, side_px - 1.0F)); };
    const glm::ivec2 from = sample_under(glm::min(a, glm::min(b, c))) + 1;
    const glm::ivec2 to = sample_under(glm::max(a, glm::max(b, c)));
    for (int y = from.y; y <= to.y; ++y) {
      for (int x = from.x; x <= to.x; ++x) {
        const glm::vec2 at(x, y);
        const auto left_of = [&](glm::vec2 p, glm::vec2 q) {
          return (q.x - p.x) * (at.y - p.y) > (q.y - p.y) * (at.x - p.x);
        };
        if (left_of(a, b) == left_of(b, c) && left_of(b, c) == left_of(c, a)) {
          hidden_.set(static_cast<size_t>(y) * side_px + static_cast<size_t>(x));
        }
      }
    }
  }

  float hidden_share() const { return static_cast<float>(hidden_.count()) / static_cast<float>(hidden_.size()); }

  /// Width and height in samples, less the outermost 1% on each side.
  glm::vec2 extent_px() const {
    std::array<glm::vec2, side_px> counts{};
    for (size_t sample = 0; sample < hidden_.size(); ++sample) {
      if (!hidden_[sample]) continue;
      ++counts.at(sample % side_px).x;
      ++counts.at(sample / side_px).y;
    }
    const auto all = static_cast<float>(hidden_.count());
    glm::vec2 extent(0);
    for (glm::vec2 before(0); const glm::vec2 count : counts) {
      const auto share_under = [&](float limit) { return glm::clamp((limit - before) / (count + 1e-6F), 0.0F, 1.0F); };
      extent += share_under(0.99F * all) - share_under(0.01F * all);
      before += count;
    }
    return extent;
  }

 private:
  static constexpr size_t side_px = 128;
  static constexpr float middle_px = side_px / 2.0F;

  glm::vec3 centre_;
  glm::mat2x3 to_px_;
  std::bitset<side_px * side_px> hidden_;
};

/// The sum of the shares of the frames.
float hidden_by_source(const Prototype& prototype, std::span<const Quad> frames) {
  constexpr int frame_px = 48;
  std::vector<float> shares(frames.size());
  parallel_for(frames.size(), [&](size_t index) {
    Canvas canvas(prototype, frames[index], glm::ivec2(frame_px));
    for (const Leaf& leaf : prototype.leaves) canvas.draw(leaf);
    for (const BakedTexel& texel : canvas.resolve().pixels) shares[index] += texel.opacity / (frame_px * frame_px);
  });
  return std::accumulate(shares.begin(), shares.end(), 0.0F);
}

float whole_area_gain(const PrunedCrown& crown, float cut_m) {
  double whole_m2 = 0;
  double drawn_m2 = 0;
  for (const LeafTriangle& triangle : crown.triangles) {
    whole_m2 += triangle.area_m2();
    drawn_m2 += triangle.area_m2() * glsl::area_factor(glsl::drawn_fraction(triangle.size_m, cut_m), triangle.rank);
  }
  return drawn_m2 > 0 ? static_cast<float>(whole_m2 / drawn_m2) : 1;
}

/// Compares cuts with the source. Leaves that still have their meshes count as their triangles.
class Calibrator {
 public:
  Calibrator(const PrunedCrown& crown, const Stand& stand) : crown_(crown) {
    const glm::vec3 centre = stand.bounds.crown.centre();
    const float radius_m = std::max(0.55F * glm::length(stand.bounds.crown.size()), 1e-6F);
    // From between the horizon and 50 degrees above it.
    for (int index = 0; index < 8; ++index) {
      const float azimuth = 2 * pi * 0.382F * static_cast<float>(index);
      const float rise = std::tan(0.3F * static_cast<float>(index % 4));
      const glm::mat3 axes = basis_around(glm::normalize(glm::vec3(std::sin(azimuth), rise, std::cos(azimuth))));
      frames_.push_back({centre, axes[0] * radius_m, axes[1] * radius_m});
    }
    elevations_ = {{centre, {radius_m, 0, 0}, {0, radius_m, 0}}, {centre, {0, 0, radius_m}, {0, radius_m, 0}}};
    hidden_ = hidden_by_source(stand.prototype, frames_);
    extent_px_ = extent_px_at(crown.rule.first_cut_m, no_correction);
  }

  /// First gives up area, which moves no leaf, and then pulls. The gain is over the one that keeps the area whole.
  Correction at(float cut_m, float least_gain) const {
    const float whole_gain = whole_area_gain(crown_, cut_m);
    Correction best = no_correction;
    float excess = 0;
    for (bool first = true;
         const auto& [gain, pull] : {std::pair{1.0F, 0.0F}, {least_gain, 0}, {least_gain, 0.5F}, {least_gain, 1}}) {
      Correction next = stretched(cut_m, {.stretch = best.stretch, .gain = gain * whole_gain, .pull = pull});
      const float next_excess = hidden_at(cut_m, next) - hidden_;
      next.gain = gain;
      if (next_excess <= 0) return first ? next : between(best, next, excess / (excess - next_excess));
      if (!std::exchange(first, false) && next_excess > excess) continue;
      best = next;
      excess = next_excess;
    }
    return best;
  }

 private:
  std::vector<Silhouette> drawn(std::span<const Quad> frames, float cut_m, const Correction& correction) const {
    std::vector<Silhouette> silhouettes(frames.begin(), frames.end());
    for (const LeafTriangle& triangle : crown_.survivors(cut_m)) {
      const PlacedTriangle placed = crown_.place(triangle, cut_m, correction);
      for (Silhouette& silhouette : silhouettes) silhouette.add(placed);
    }
    return silhouettes;
  }

  float hidden_at(float cut_m, const Correction& correction) const {
    float sum = 0;
    for (const Silhouette& silhouette : drawn(frames_, cut_m, correction)) sum += silhouette.hidden_share();
    return sum;
  }

  glm::vec3 extent_px_at(float cut_m, const Correction& correction) const {
    const std::vector<Silhouette> seen = drawn(elevations_, cut_m, correction);
    const glm::vec2 front = seen[0].extent_px();
    const glm::vec2 side = seen[1].extent_px();
    // The one sample more gives a flat crown a ratio of 1.
    return glm::vec3(front.x, (front.y + side.y) / 2, side.x) + 1.0F;
  }

  Correction stretched(float cut_m, Correction correction) const {
    // A crown that has to be pulled together hides too much, so it may also be a little small.
    const glm::vec3 wanted_px = extent_px_ * (correction.pull > 0 ? 0.97F : 1);
    for (int attempt = 0; attempt < 2; ++attempt) {
      correction.stretch = glm::clamp(correction.stretch * wanted_px / extent_px_at(cut_m, correction), 0.7F, 1.4F);
    }
    return correction;
  }

  const PrunedCrown& crown_;
  std::vector<Quad> frames_;
  /// Along z, and along x.
  std::vector<Quad> elevations_;
  float hidden_ = 0;
  glm::vec3 extent_px_{0};
};

}  // namespace

void set_corrections(PrunedCrown& crown, const Stand& stand, const PruningSettings& settings) {
  glsl::PruningRule& rule = crown.rule;
  const float octaves = std::log2(rule.last_cut_m / rule.first_cut_m);
  const auto cut_at = [&](float share) { return rule.first_cut_m * std::exp2(octaves * share); };

  const float spans = std::ceil(octaves / octaves_a_calibration);
  // The last is only ever given a weight of 0.
  std::vector<Correction> calibrated(static_cast<size_t>(spans) + 2, no_correction);
  if (settings.calibrate) {
    const Calibrator calibrator(crown, stand);
    parallel_for(calibrated.size() - 1, [&](size_t span) {
      calibrated[span] = calibrator.at(cut_at(static_cast<float>(span) / spans), 1 - settings.max_area_lost);
    });
  }

  parallel_for(glsl::knot_count, [&](size_t knot) {
    const float share = static_cast<float>(knot) / (glsl::knot_count - 1);
    const auto span = static_cast<size_t>(share * spans);
    rule.knots[knot] = between(calibrated[span], calibrated[span + 1], glm::fract(share * spans));
    rule.knots[knot].gain *= whole_area_gain(crown, cut_at(share));
  });
}

}  // namespace forestlod::stochastic_pruning
