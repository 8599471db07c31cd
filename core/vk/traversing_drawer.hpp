#pragma once

#include "core/vk/depth_pyramid.hpp"
#include "core/vk/work_queues.hpp"

// What techniques share that walk a hierarchy on the device: the two phases of occlusion culling (Haar and Aaltonen
// 2015), hysteresis, the depth pre-pass, and the two raster paths.

namespace forestlod::vk {

struct TraversalSettings {
  float hysteresis = 0.05F;
  Raster raster = Raster::mesh;
  bool frustum_culling = true;
  bool occlusion_culling = true;
  bool depth_prepass = false;

  /// `own`, then these.
  Params after(Params own);
};

inline constexpr uint32_t phases = 2;

/// `spec`, with its geometry taken from queued patches. shaders/common/traversal/patches.mesh says what `text` holds.
ProgramSpec patch_program(ProgramSpec spec, std::string_view text, Raster raster);

/// FILLS_QUEUES, and on the vertex path WRITES_INDICES, after `defines`.
Defines traversal_defines(Raster raster, Defines defines = {});

/// One phase of one view.
struct Sweep {
  /// Opens a pass for `draw`. A pre-pass has a name of its own.
  void begin_pass(std::string_view name) const;
  /// Draws this phase's queue of the two that start at `first_queue`.
  void draw(uint32_t first_queue, uint32_t stand, Program& program, std::initializer_list<Binding> textures);
  /// Opens a compute pass, and runs a thread of `program` for each item of `source`.
  void dispatch(std::string_view name, VkPipeline program, uint32_t source);

  Frame& frame;
  PassKind kind;
  Raster raster;
  /// Each draw and dispatch pushes it.
  glsl::TraversalPass pass;
  const WorkQueues& queues;
  std::span<const StandBuffers* const> stands;
  /// What every pass is given.
  std::vector<Binding> bindings;
};

class TraversingDrawer : public Drawer {
 public:
  void update(const View& view) final;
  void draw(Frame& frame, const View& view) final;
  bool drew_everything() final { return !queues_.grow(); }
  const WorkQueues& queues() const { return queues_; }

 protected:
  /// Trees are numbered through the stands in order.
  TraversingDrawer(Factory& factory, const Scene& scene, const TraversalSettings& settings);

  /// Called with the view of each `update`, and of each `draw`, before anything else.
  virtual void follow(const View& /*view*/) {}
  /// The technique's own buffers, for every pass.
  virtual std::vector<Binding> bindings() const = 0;
  /// Fills the queues that `rasterise` draws. Each phase has its own.
  virtual void traverse(Sweep& sweep) = 0;
  /// After a pre-pass it is called again, with `pass.repeats`.
  virtual void rasterise(Sweep& sweep) = 0;

  Raster raster() const { return settings_.raster; }
  WorkQueues& queues() { return queues_; }

 private:
  void drag_eyes(glm::vec3 camera, bool cut);
  bool culls_by_depth(const View& view) const;
  Sweep sweep(Frame& frame, PassKind kind, uint32_t phase, bool tests_depth) const;

  TraversalSettings settings_;
  WorkQueues queues_;
  Buffer trees_;
  Buffer tree_stands_;
  Buffer crowns_;
  std::array<glm::vec4, glsl::leashed_eyes> leashed_{};
  Buffer eyes_;
  std::vector<const StandBuffers*> stands_;
  std::optional<View> updated_;
  /// Of the tick before the last update, and of that update's own view.
  DepthPyramid last_depth_;
  DepthPyramid depth_;
  bool has_last_depth_ = false;
  bool has_depth_ = false;
};

}  // namespace forestlod::vk
