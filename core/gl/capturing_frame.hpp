#pragma once

#include <map>

#include "core/gl/drawer.hpp"
#include "core/render/frame_plan.hpp"

namespace forestlod::gl {

/// The harness's side of a Frame: the targets, the passes, and the queries that a capture asks for.
class CapturingFrame final : public Frame {
 public:
  /// `factory` makes its buffers, and must outlive it.
  CapturingFrame(Factory& factory, bool software);

  /// `plan` must last until `finish`.
  void start(const FramePlan& plan);
  /// Clears that view's targets and opens an uncounted pass for the ground and sky.
  void enter(const PlannedView& planned);
  void resolve(const PlannedResolve& resolve, Program& program);
  /// Waits for the device.
  Captured finish();

  void begin_pass(std::string_view name, PassKind kind) override;
  void use(Program& program) override;
  /// For the harness's own programs, which need no counted pass.
  const PassSetup& setup() const { return setup_; }

 private:
  struct Queries {
    std::vector<Object> stamps;
    std::vector<Object> triangles;
    std::vector<Object> shadow_triangles;
    std::vector<Object> shaded;
    std::vector<GLenum> open;
  };

  GLuint image(const TargetSpec& spec);
  void draw_to(GLuint colour, GLuint depth, glm::ivec2 corner_px, glm::ivec2 size_px);
  void open_pass(std::string_view name, const PassSetup& setup);
  void end_pass();
  void stamp();
  void begin_query(GLenum target, std::vector<Object>& queries);
  void collect(Captured& captured);
  template <class Pixel>
  Image<Pixel> read_back(const TargetSpec& spec, GLenum format, GLenum type);

  bool software_;
  std::array<Buffer, max_views> frame_data_;
  std::map<TargetSpec, Object> images_;
  /// By their colour and depth images.
  std::map<std::pair<GLuint, GLuint>, Object> framebuffers_;

  const FramePlan* plan_ = nullptr;
  const PlannedView* view_ = nullptr;
  PassSetup setup_;
  bool in_technique_pass_ = false;
  std::vector<std::string> pass_names_;
  Queries queries_;
};

}  // namespace forestlod::gl
