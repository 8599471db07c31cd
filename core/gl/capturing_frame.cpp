#include "core/gl/capturing_frame.hpp"

#include <algorithm>

#include "core/render/bindings.hpp"
#include "core/render/cascades.hpp"

namespace forestlod::gl {
namespace {

Object make_image(const TargetSpec& spec) {
  // In the order of TargetFormat.
  constexpr std::array<GLenum, 4> formats{GL_SRGB8_ALPHA8, GL_RGBA8, GL_DEPTH_COMPONENT32F, GL_R32UI};
  const GLenum format = formats.at(static_cast<size_t>(spec.format));
  if (spec.samples > 1) {
    Object image = Object::create(glCreateTextures, glDeleteTextures, GL_TEXTURE_2D_MULTISAMPLE);
    glTextureStorage2DMultisample(image, spec.samples, format, spec.width, spec.height, GL_TRUE);
    return image;
  }
  Object image = Object::create(glCreateTextures, glDeleteTextures, GL_TEXTURE_2D);
  glTextureStorage2D(image, 1, format, spec.width, spec.height);
  glTextureParameteri(image, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTextureParameteri(image, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return image;
}

void bind_for_comparison(GLuint unit, GLuint depth) {
  glTextureParameteri(depth, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureParameteri(depth, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTextureParameteri(depth, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTextureParameteri(depth, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
  glBindTextureUnit(unit, depth);
}

void set_enabled(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

uint64_t result_of(GLuint query) {
  GLuint64 result = 0;
  glGetQueryObjectui64v(query, GL_QUERY_RESULT, &result);
  return result;
}

uint64_t sum_of(const std::vector<Object>& queries) {
  uint64_t sum = 0;
  for (const Object& query : queries) sum += result_of(query);
  return sum;
}

}  // namespace

CapturingFrame::CapturingFrame(Factory& factory, bool software) : software_(software) {
  for (Buffer& buffer : frame_data_) buffer = factory.working_buffer(sizeof(glsl::FrameData));
}

GLuint CapturingFrame::image(const TargetSpec& spec) {
  Object& made = images_[spec];
  if (made == 0) made = make_image(spec);
  return made;
}

void CapturingFrame::start(const FramePlan& plan) {
  plan_ = &plan;
  if (plan.resized) {
    framebuffers_.clear();
    images_.clear();
  }
  pass_names_.clear();
  queries_ = {};
  stamp();
  for (const PlannedView& planned : plan.views) {
    frame_data_.at(planned.view.index()).write(0, std::span(&planned.data, 1));
    if (planned.setup.counting) glClearTexImage(image(planned.counts), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
  }
  // With y down in clip space, row 0 is the top and gl_FragCoord equals Vulkan's.
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_FRAMEBUFFER_SRGB);
  glDisable(GL_DITHER);
  glClearDepth(0);
}

void CapturingFrame::draw_to(GLuint colour, GLuint depth, glm::ivec2 corner_px, glm::ivec2 size_px) {
  Object& framebuffer = framebuffers_[{colour, depth}];
  if (framebuffer == 0) {
    framebuffer = Object::create(glCreateFramebuffers, glDeleteFramebuffers);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, colour, 0);
    glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth, 0);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(corner_px.x, corner_px.y, size_px.x, size_px.y);
}

void CapturingFrame::enter(const PlannedView& planned) {
  view_ = &planned;
  const bool cascade = planned.view.cascade.has_value();
  open_pass(planned.pass_name("ground and sky"), planned.setup.as(PassKind::lit));
  draw_to(planned.colour ? image(*planned.colour) : 0, image(planned.depth), planned.corner_px, planned.view.size_px);
  set_enabled(GL_DEPTH_CLAMP, cascade);
  set_enabled(GL_POLYGON_OFFSET_FILL, cascade);
  glPolygonOffset(-shadow_slope_bias, 0);
  // The first cascade clears the texture that they share.
  if (planned.corner_px.x == 0) glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glBindBufferBase(GL_UNIFORM_BUFFER, binding::frame, frame_data_.at(planned.view.index()).name);
  if (planned.setup.counting) {
    glBindImageTexture(binding::fragment_counts, image(planned.counts), 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
  }
  if (const auto maps = plan_->shadow_maps(); maps && !cascade) bind_for_comparison(binding::shadow_maps, image(*maps));
}

void CapturingFrame::resolve(const PlannedResolve& resolve, Program& program) {
  open_pass("resolve", resolve.setup);
  draw_to(image(resolve.target), 0, {0, 0}, resolve.target.size());
  program.bind(setup_);
  glBindTextureUnit(binding::albedo, image(*view_->colour));
  glBindTextureUnit(binding::normal, image(resolve.history));
  glBindTextureUnit(binding::depth, image(view_->depth));
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glBindTextures(binding::albedo, 3, nullptr);
}

void CapturingFrame::open_pass(std::string_view name, const PassSetup& setup) {
  end_pass();
  pass_names_.emplace_back(name);
  setup_ = setup;
  const GLboolean colour = setup.kind != PassKind::depth_only;
  glColorMask(colour, colour, colour, colour);
  glDepthMask(setup.kind != PassKind::lit_after_depth);
  glDepthFunc(setup.kind == PassKind::lit_after_depth ? GL_EQUAL : GL_GEQUAL);
}

void CapturingFrame::begin_pass(std::string_view name, PassKind kind) {
  open_pass(view_->pass_name(name), view_->setup.as(kind));
  in_technique_pass_ = true;
  glPolygonOffset(-view_->tree_slope_bias, 0);
  if (!setup_.counting) return;
  begin_query(GL_PRIMITIVES_GENERATED, view_->view.cascade ? queries_.shadow_triangles : queries_.triangles);
  if (setup_.kind != PassKind::depth_only) begin_query(GL_SAMPLES_PASSED, queries_.shaded);
}

void CapturingFrame::use(Program& program) {
  if (!in_technique_pass_) throw std::logic_error("a technique must begin a pass before it draws");
  program.bind(setup_);
}

void CapturingFrame::end_pass() {
  for (const GLenum target : std::exchange(queries_.open, {})) glEndQuery(target);
  in_technique_pass_ = false;
  if (!pass_names_.empty()) stamp();
}

void CapturingFrame::stamp() {
  if (plan_->capture != Capture::picture) return;
  // llvmpipe draws all of a frame's passes tile by tile, and a stamp among them would have the last tile's time.
  if (software_) glFinish();
  glQueryCounter(queries_.stamps.emplace_back(Object::create(glCreateQueries, glDeleteQueries, GL_TIMESTAMP)),
                 GL_TIMESTAMP);
  if (software_) glFinish();
}

void CapturingFrame::begin_query(GLenum target, std::vector<Object>& queries) {
  glBeginQuery(target, queries.emplace_back(Object::create(glCreateQueries, glDeleteQueries, target)));
  queries_.open.push_back(target);
}

Captured CapturingFrame::finish() {
  end_pass();
  Captured captured;
  captured.submitted = Captured::Clock::now();
  glFinish();
  captured.completed = Captured::Clock::now();
  collect(captured);
  return captured;
}

template <class Pixel>
Image<Pixel> CapturingFrame::read_back(const TargetSpec& spec, GLenum format, GLenum type) {
  Image<Pixel> read(spec.width, spec.height);
  glGetTextureImage(image(spec), 0, format, type, static_cast<GLsizei>(read.pixels.size() * sizeof(Pixel)),
                    read.pixels.data());
  return read;
}

void CapturingFrame::collect(Captured& captured) {
  if (plan_->capture != Capture::none) captured.image = read_back<Rgba8>(plan_->result(), GL_RGBA, GL_UNSIGNED_BYTE);
  if (plan_->capture == Capture::counts) {
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    set_counts(captured, *plan_,
               {sum_of(queries_.triangles), sum_of(queries_.shadow_triangles), sum_of(queries_.shaded)},
               [&](const TargetSpec& spec) { return read_back<uint32_t>(spec, GL_RED_INTEGER, GL_UNSIGNED_INT); });
  }
  if (queries_.stamps.empty()) return;
  std::vector<uint64_t> stamps_ns(queries_.stamps.size());
  std::ranges::transform(queries_.stamps, stamps_ns.begin(), result_of);
  captured.set_timestamps(pass_names_, stamps_ns, 1);
}

}  // namespace forestlod::gl
