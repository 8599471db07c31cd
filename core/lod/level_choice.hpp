#pragma once

#include <optional>
#include <span>

#include "core/base/params.hpp"
#include "core/scene/stand.hpp"

namespace forestlod {

namespace glsl {
#include "shaders/common/level_choice.glsl"
static_assert(sizeof(LevelRule) == 160 && sizeof(Fade) == 20);
}  // namespace glsl

using glsl::batch_of, glsl::max_batches, glsl::max_levels;

/// Lengths in settings are for a tree of this size, and scale with `size_m`.
inline constexpr float reference_tree_size_m = 15;

/// The greater of a tree's height and width.
float size_m(const TreeBounds& bounds);

/// How many pixels a metre of this tree covers when it looks as large as a tree of the reference size does from
/// `distance_m`, at 1080 lines over 40 degrees.
float px_per_m_at(float distance_m, const TreeBounds& bounds);

/// `ends_px_per_m` descend, and are fewer than `max_levels`. The level after them never ends.
glsl::LevelRule level_rule(const Stand& stand, std::span<const float> ends_px_per_m, float hysteresis,
                           float most_px_at_1m = std::numeric_limits<float>::max());

/// The camera that levels follow.
struct LodCamera {
  glm::vec3 eye{0};
  float focal_px = 1;
  double time_s = 0;
  /// Forget fades and hysteresis.
  bool cut = true;
};

/// What one update changes.
struct LodStep {
  /// The first is a cut.
  LodCamera camera;
  bool same_lens = false;
  float moved_m = 0;
  /// In fade times.
  float fade_step = 0;
};

class LodClock {
 public:
  explicit LodClock(float fade_time_s) : fade_time_s_(fade_time_s) {}

  LodStep step_to(LodCamera camera);

 private:
  float fade_time_s_;
  std::optional<LodCamera> last_;
};

}  // namespace forestlod
