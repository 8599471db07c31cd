#pragma once

#include <optional>

#include <memory>
#include "core/render/anti_aliasing.hpp"
#include "core/scene/camera.hpp"
#include "core/scene/environment.hpp"

namespace forestlod {

struct Stir;

inline constexpr float near_plane_m = 0.05F;

/// A frame draws a technique for each cascade, and then for the camera.
inline constexpr size_t max_views = max_cascades + 1;
/// How many views of one frame a renderer with these features may be given. `View::index` is under it.
inline size_t view_count(Features features) { return features.shadows ? max_views : 1; }

/// What makes a View a shadow cascade. There programs are compiled with CASCADE and every pass writes depth alone, so a
/// technique skips its `lit_after_depth` passes. The camera's eye is far away toward the sun.
struct Cascade {
  /// From 0, the nearest.
  int number = 0;
  /// Orthographic, with w = 1. Depth is 1 at the sunward end, and what is nearer the sun is clamped, not clipped.
  glm::mat4 clip_from_world;
  /// The four sides and the far end.
  glsl::Frustum frustum;
  glm::vec2 noise_origin{0};
};

/// All that a technique may know of the moment. Clip space has y down and reversed Z, on both APIs.
struct View {
  Camera camera;
  glm::ivec2 size_px{640, 360};
  double time_s = 0;
  /// The camera jumped here: forget fades and history.
  bool cut = true;
  /// Where in its pixel each sample is taken, from the centre, and a shift of the dither.
  glm::vec2 offset_px{0};
  float noise_phase = 0;
  Environment environment;
  AntiAliasing aa;
  /// Null in a scene with no bodies.
  std::shared_ptr<const Stir> stir;
  /// Empty for the camera.
  std::optional<Cascade> cascade;
  /// The frustum of the last `update`, whose view has been drawn. With it, the trees that that view kept are drawn from
  /// this camera.
  std::optional<glsl::Frustum> frozen;

  /// Differs between the views of one frame, which are all recorded before any is drawn. The camera's is 0.
  size_t index() const { return cascade ? static_cast<size_t>(cascade->number) + 1 : 0; }
  /// False in a cascade, and where alpha picks the samples.
  bool allows_depth_prepass() const { return !cascade && !aa.covers_by_alpha(); }
  glsl::Wind wind() const { return environment.wind(time_s); }
  float focal_px() const { return camera.focal_px(size_px.y); }
  /// Takes (x, y, 1), with x and y from -1 to 1 over the frame, to a world direction one metre deep.
  glm::mat3 ray_from_clip() const;
  glm::mat4 clip_from_world() const;
  /// The camera's is a pixel wider than the frame, and the same for every offset.
  glsl::Frustum own_frustum() const;
  /// What trees are culled to.
  glsl::Frustum frustum() const { return frozen ? *frozen : own_frustum(); }
  glsl::FrameData frame_data() const;
};

}  // namespace forestlod
