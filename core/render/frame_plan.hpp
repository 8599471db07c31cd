#pragma once

#include "core/render/history.hpp"
#include "core/render/shader_text.hpp"
#include "core/scene/scene.hpp"

// What a harness does for one frame, worked out once for both APIs.

namespace forestlod {

enum class TargetFormat { picture, survey, depth, counts };

/// One of a harness's images. It is made at first use.
struct TargetSpec {
  TargetFormat format = TargetFormat::picture;
  int width = 0;
  int height = 0;
  int samples = 1;
  /// Tells apart those that are otherwise alike.
  int number = 0;

  glm::ivec2 size() const { return {width, height}; }
  auto operator<=>(const TargetSpec&) const = default;
};

/// A cascade, or the camera.
struct PlannedView {
  View view;
  glsl::FrameData data;
  PassSetup setup;
  /// Of its rectangle of the targets.
  glm::ivec2 corner_px{0};
  std::optional<TargetSpec> colour;
  TargetSpec depth;
  /// Used where `setup.counting`. The cascades share theirs.
  TargetSpec counts;
  /// False in a cascade over level ground, which shades nothing by day and would fill the whole map.
  bool has_ground = true;
  /// In a cascade: what takes the place of `shadow_slope_bias` for a technique's passes.
  float tree_slope_bias = 0;

  /// All passes of the cascades are timed as one.
  std::string_view pass_name(std::string_view own) const { return view.cascade ? "shadows" : own; }
  bool has_sky() const { return !view.cascade && !setup.survey; }
};

/// Reads the camera's colour at binding::albedo, `history` at binding::normal and the depth at binding::depth.
struct PlannedResolve {
  PassSetup setup;
  TargetSpec history;
  TargetSpec target;
};

struct FramePlan {
  Capture capture = Capture::none;
  /// The cascades, then the camera.
  std::vector<PlannedView> views;
  std::optional<PlannedResolve> resolve;
  /// The harness can drop the images that it has.
  bool resized = false;

  const PlannedView& camera() const { return views.back(); }
  /// Empty where no cascade is drawn.
  std::optional<TargetSpec> shadow_maps() const;
  const TargetSpec& result() const { return resolve ? resolve->target : *camera().colour; }
  bool has_trees() const { return capture != Capture::terrain_shade; }
};

class FramePlanner {
 public:
  /// `scene` must outlive it.
  explicit FramePlanner(const Scene& scene) : scene_(scene) {}

  void update(const View& view) { history_.update(view); }
  FramePlan plan(const View& view, Capture capture);

 private:
  PlannedView planned(const View& view, PassSetup setup) const;

  const Scene& scene_;
  History history_;
  glm::ivec2 size_px_{0};
};

/// The programs that a harness draws with itself.
ProgramSpec ground_program();
ProgramSpec body_program();
ProgramSpec sky_program();
ProgramSpec resolve_program();

/// What the queries of a counting frame gave.
struct QueryTotals {
  uint64_t triangles = 0;
  uint64_t shadow_triangles = 0;
  uint64_t samples_shaded = 0;
};

/// Fills `captured`'s counts. `read` gives the contents of an image of counts.
void set_counts(Captured& captured, const FramePlan& plan, const QueryTotals& totals,
                const std::function<Image<uint32_t>(const TargetSpec&)>& read);

}  // namespace forestlod
