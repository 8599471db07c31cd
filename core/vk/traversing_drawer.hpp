#pragma once

#include "core/vk/depth_pyramid.hpp"
#include "core/vk/visibility_buffer.hpp"
#include "core/vk/work_queues.hpp"

// What techniques share that walk a hierarchy on the device: the two phases of occlusion culling (Haar and Aaltonen
// 2015), hysteresis, the depth pre-pass, and the raster paths.

namespace forestlod::vk {

struct TraversalSettings {
  float hysteresis = 0.05F;
  Raster raster = Raster::mesh;
  bool frustum_culling = true;
  bool occlusion_culling = true;
  bool depth_prepass = false;
  int shadow_cell_px = 1;

  /// `own`, then these. `raster` may be one of the first `rasters` paths, and with 0 is always `compute`.
  Params after(Params own, size_t rasters);
};

inline constexpr uint32_t phases = 2;

/// `spec`, with its geometry taken from queued patches. shaders/common/traversal/patches.mesh says what `text` holds.
ProgramSpec patch_program(ProgramSpec spec, std::string_view text, Raster raster);

/// After `defines`: FILLS_QUEUES, but on the mesh path WRITES_INDICES, and on the compute path COMPUTE_RASTER.
Defines traversal_defines(Raster raster, Defines defines = {});

/// One phase of one view.
struct Sweep {
  /// Opens a pass for `draw`. A pre-pass has a name of its own.
  void begin_pass(std::string_view name) const;
  /// Draws this phase's queue of the two that start at `first_queue`.
  void draw(uint32_t first_queue, uint32_t stand, Program& program, std::initializer_list<Binding> textures);
  /// Opens a compute pass, and runs a thread of `program` for each item of `source`.
  void dispatch(std::string_view name, VkPipeline program, uint32_t source);
  /// In the compute pass that is open: runs `kernel` on this phase's queue of the two that start at `first_queue`.
  void mark(uint32_t first_queue, uint32_t stand, RasterKernel& kernel, std::initializer_list<Binding> textures);
  /// In a pass of Raster::compute: shades the marks that `program` owns, unless those two queues are empty.
  void resolve(uint32_t first_queue, uint32_t stand, Program& program, std::initializer_list<Binding> textures);
  /// Binds, and pushes `pass`.
  void give(uint32_t stand, std::initializer_list<Binding> textures);

  Frame& frame;
  PassKind kind;
  /// Of what is not marked: `vertex` or `mesh`.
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
  /// Fills the queues that `rasterise` draws. Each phase has its own. On the compute path it also marks.
  virtual void traverse(Sweep& sweep) = 0;
  /// After a pre-pass it is called again, with `pass.repeats`.
  virtual void rasterise(Sweep& sweep) = 0;
  /// On the compute path: shades the camera's marks of both phases, in the pass that is open.
  virtual void resolve(Sweep& /*sweep*/) {}

  Raster raster() const { return settings_.raster; }
  WorkQueues& queues() { return queues_; }
  const StandBuffers& stand_buffers(size_t stand) const { return *stands_[stand]; }

 private:
  void drag_eyes(glm::vec3 camera, bool cut);
  bool culls_by_depth(const View& view) const;
  void resolve_marks(Frame& frame, const View& view);
  Sweep sweep(Frame& frame, PassKind kind, uint32_t phase, bool tests_depth) const;

  TraversalSettings settings_;
  WorkQueues queues_;
  Buffer trees_;
  Buffer tree_stands_;
  Buffer crowns_;
  std::array<glm::vec4, glsl::leashed_eyes> leashed_{};
  Buffer eyes_;
  std::vector<const StandBuffers*> stands_;
  std::optional<VisibilityBuffer> visibility_;
  std::optional<View> updated_;
  /// Of the tick before the last update, and of that update's own view.
  DepthPyramid last_depth_;
  DepthPyramid depth_;
  bool has_last_depth_ = false;
  bool has_depth_ = false;
};

}  // namespace forestlod::vk
