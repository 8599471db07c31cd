#include "core/vk/traversing_drawer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace forestlod::vk {
namespace {

std::vector<Tree> all_trees(const Scene& scene) {
  std::vector<Tree> trees;
  for (const Stand& stand : scene.stands) trees.insert(trees.end(), stand.trees.begin(), stand.trees.end());
  return trees;
}

std::vector<uint32_t> stands_of_trees(const Scene& scene) {
  std::vector<uint32_t> stands;
  for (uint32_t index = 0; const Stand& stand : scene.stands) stands.insert(stands.end(), stand.trees.size(), index++);
  return stands;
}

std::vector<glsl::Crown> crowns_of(const Scene& scene) {
  std::vector<glsl::Crown> crowns;
  crowns.reserve(scene.stands.size());
  for (const Stand& stand : scene.stands) crowns.push_back(stand.crown);
  return crowns;
}

}  // namespace

Params TraversalSettings::after(Params own, size_t rasters) {
  own.push_back({"hysteresis",
                 &hysteresis,
                 {0, 0.25},
                 "The share of a tree's distance that the camera may move before its detail follows"});
  if (rasters > 0) {
    own.push_back({"raster",
                   Choice(&raster, std::span(raster_names).first(rasters)),
                   {},
                   rasters < raster_names.size()
                       ? "Draw with mesh shaders, or write indices in a compute pass and draw them with vertex shaders"
                       : "Draw with mesh shaders or vertex shaders, or rasterise small triangles in a compute pass"});
  }
  own.insert(own.end(),
             {{"frustum_culling", &frustum_culling, {}, "Skip what is out of view"},
              {"occlusion_culling", &occlusion_culling, {}, "Skip what a two-pass depth pyramid shows to be hidden"},
              {"depth_prepass", &depth_prepass, {}, "Draw depth first, so that only what shows is lit"}});
  if (rasters == 0 || rasters == raster_names.size()) {
    own.push_back({"shadow_cell_px",
                   &shadow_cell_px,
                   {1, 8},
                   "The edge, in texels, of what the compute rasteriser marks at once in a shadow map"});
  }
  return own;
}

ProgramSpec patch_program(ProgramSpec spec, std::string_view text, Raster raster) {
  spec.geometry =
      raster == Raster::mesh ? "shaders/common/traversal/patches.mesh" : "shaders/common/traversal/patches.vert";
  spec.input = VertexInput::none;
  spec.defines.push_back(fmt::format("PATCH_TEXT \"{}\"", text));
  return spec;
}

Defines traversal_defines(Raster raster, Defines defines) {
  defines.emplace_back("FILLS_QUEUES");
  if (raster != Raster::mesh) defines.emplace_back("WRITES_INDICES");
  if (raster == Raster::compute) defines.emplace_back("COMPUTE_RASTER");
  return defines;
}

void Sweep::begin_pass(std::string_view name) const {
  frame.begin_pass(kind == PassKind::depth_only ? "depth" : name, kind, raster);
}

void Sweep::give(uint32_t stand, std::initializer_list<Binding> textures) {
  pass.stand = stand;
  std::vector<Binding> all = bindings;
  all.insert(all.end(), {{binding::crown, stands[stand]->crown}, {binding::pose, stands[stand]->pose}});
  all.insert(all.end(), textures);
  frame.bind_all(all);
  frame.push(pass);
}

void Sweep::draw(uint32_t first_queue, uint32_t stand, Program& program, std::initializer_list<Binding> textures) {
  pass.source = first_queue + pass.phase;
  if (!queues.may_draw(pass.source, raster)) return;
  frame.use(program);
  give(stand, textures);
  queues.draw(frame, pass.source, raster);
}

void Sweep::mark(uint32_t first_queue, uint32_t stand, RasterKernel& kernel, std::initializer_list<Binding> textures) {
  pass.source = first_queue + pass.phase;
  vkCmdBindPipeline(frame.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, kernel.variant(frame.setup()));
  give(stand, textures);
  queues.dispatch(frame, pass.source);
}

void Sweep::resolve(uint32_t first_queue, uint32_t stand, Program& program, std::initializer_list<Binding> textures) {
  pass.source = first_queue;
  frame.use(program);
  give(stand, textures);
  vkCmdDraw(frame.commands(), 3, 1, 0, 0);
}

void Sweep::dispatch(std::string_view name, VkPipeline program, uint32_t source) {
  pass.source = source;
  frame.begin_compute_pass(name);
  vkCmdBindPipeline(frame.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, program);
  frame.bind_all(bindings);
  frame.push(pass);
  if (source != glsl::all_trees) {
    queues.dispatch(frame, source);
    return;
  }
  const uint32_t groups = divide_up(pass.tree_count, glsl::group_size);
  vkCmdDispatch(frame.commands(), std::min(groups, glsl::groups_per_row), divide_up(groups, glsl::groups_per_row), 1);
}

TraversingDrawer::TraversingDrawer(Factory& factory, const Scene& scene, const TraversalSettings& settings)
    : settings_(settings),
      queues_(factory, settings.raster == Raster::compute),
      trees_(factory.constant_buffer<Tree>(all_trees(scene))),
      tree_stands_(factory.constant_buffer<uint32_t>(stands_of_trees(scene))),
      crowns_(factory.constant_buffer<glsl::Crown>(crowns_of(scene))),
      eyes_(factory.working_buffer(sizeof(leashed_), Access::host_writes)),
      last_depth_(factory),
      depth_(factory) {
  for (const Stand& stand : scene.stands) stands_.push_back(&factory.stand(stand));
  if (raster() == Raster::compute) visibility_.emplace(factory, static_cast<uint32_t>(settings.shadow_cell_px));
  drag_eyes(View().camera.eye, true);
}

void TraversingDrawer::drag_eyes(glm::vec3 camera, bool cut) {
  for (uint32_t index = 0; glm::vec4& eye : leashed_) {
    const float leash_m = cut ? 0 : glsl::leash_m(index++);
    const glm::vec3 behind_m = glm::vec3(eye) - camera;
    if (glm::length(behind_m) > leash_m) eye = {camera + glm::normalize(behind_m) * leash_m, 0};
  }
  std::ranges::copy(leashed_, eyes_.mapped<glm::vec4>().begin());
}

void TraversingDrawer::update(const View& view) {
  follow(view);
  has_last_depth_ = std::exchange(has_depth_, false) && !view.cut;
  if (has_last_depth_) std::swap(last_depth_, depth_);
  drag_eyes(view.camera.eye, view.cut || !updated_);
  updated_ = view;
}

/// Only the updated view leaves its depth behind. Else a measurement that draws the next view early would hand the
/// culling a better history than any engine has.
bool TraversingDrawer::culls_by_depth(const View& view) const {
  return settings_.occlusion_culling && !view.cascade && updated_ && view.time_s == updated_->time_s &&
         (view.frozen || view.camera == updated_->camera);
}

Sweep TraversingDrawer::sweep(Frame& frame, PassKind kind, uint32_t phase, bool tests_depth) const {
  glsl::TraversalPass pass{.focal_px = updated_.value_or(View()).focal_px(),
                           .hysteresis = settings_.hysteresis,
                           .tree_count = static_cast<uint32_t>(trees_.bytes / sizeof(Tree)),
                           .tests_frustum = settings_.frustum_culling,
                           .tests_depth = tests_depth,
                           .phase = phase,
                           .repeats = kind == PassKind::lit_after_depth};
  const auto [headers, items] = queues_.bindings();
  std::vector<Binding> all = bindings();
  all.insert(all.end(), {headers,
                         items,
                         {binding::trees, trees_},
                         {binding::tree_stands, tree_stands_},
                         {binding::crowns, crowns_},
                         {binding::eyes, eyes_},
                         {binding::pyramid, (phase == 0 ? last_depth_ : depth_).buffer()}});
  if (visibility_) {
    all.emplace_back(binding::visibility, visibility_->buffer());
    pass.grid = visibility_->size();
    pass.cell_px = visibility_->cell_px();
    pass.slope_bias = frame.slope_bias();
  }
  return {frame, kind, visibility_ ? Raster::vertex : raster(), pass, queues_, stands_, std::move(all)};
}

void TraversingDrawer::resolve_marks(Frame& frame, const View& view) {
  Sweep marks = sweep(frame, PassKind::lit, 0, false);
  frame.begin_pass("shading", PassKind::lit, Raster::compute);
  if (view.cascade) {
    marks.resolve(glsl::any_queue, 0, visibility_->depth_program(), {});
  } else {
    resolve(marks);
  }
}

void TraversingDrawer::draw(Frame& frame, const View& view) {
  follow(view);
  const bool prepass = settings_.depth_prepass && view.allows_depth_prepass();
  const bool by_depth = culls_by_depth(view);
  // With no history the first phase draws everything.
  const uint32_t phase_count = by_depth && has_last_depth_ ? phases : 1;
  queues_.clear(frame);
  if (visibility_) visibility_->clear(frame, view);
  for (uint32_t phase = 0; phase < phase_count; ++phase) {
    Sweep first = sweep(frame, prepass ? PassKind::depth_only : PassKind::lit, phase, phase_count > 1);
    traverse(first);
    rasterise(first);
    // The next frame takes this pyramid too. It lacks only what has just come into view.
    if (phase == 0 && by_depth && !view.frozen)
      depth_.build(frame, view, visibility_ ? &visibility_->buffer() : nullptr);
  }
  if (visibility_ && !stands_.empty()) resolve_marks(frame, view);
  for (uint32_t phase = 0; prepass && phase < phase_count; ++phase) {
    Sweep lit = sweep(frame, PassKind::lit_after_depth, phase, phase_count > 1);
    rasterise(lit);
  }
  queues_.keep_lengths(frame, view);
  has_depth_ |= by_depth;
}

}  // namespace forestlod::vk
