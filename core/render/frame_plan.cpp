#include "core/render/frame_plan.hpp"

#include <numeric>
#include <utility>

#include "core/render/cascades.hpp"
#include "core/render/land.hpp"

namespace forestlod {
namespace {

/// The least weight of a new frame in the temporal resolve. Until then it keeps a plain mean.
constexpr float least_new_share = 0.125F;
/// Keep the cascades' and the resolve's images apart from the camera's.
constexpr int first_own_number = 1;
constexpr int shadow_counts_px = 256;

TargetSpec resolved_image(const FramePlan& plan, int image) {
  const TargetSpec& drawn = *plan.camera().colour;
  return {drawn.format, drawn.width, drawn.height, 1, first_own_number + image};
}

PassSetup resolve_setup(const FramePlan& plan) {
  const PassSetup& drawn = plan.camera().setup;
  return {.stage = Stage::resolve, .survey = drawn.survey, .samples = drawn.samples};
}

void add_temporal_resolve(FramePlan& plan, const History::Step& step) {
  glsl::FrameData& data = plan.views.back().data;
  data.new_share = std::max(1 / static_cast<float>(step.next.ticks), least_new_share);
  data.history_from_clip =
      glm::dmat4(step.past.value_or(step.next).clip_from_world) * glm::inverse(glm::dmat4(step.next.clip_from_world));
  plan.resolve = {resolve_setup(plan), step.past ? resolved_image(plan, step.past->image) : *plan.camera().colour,
                  resolved_image(plan, step.next.image)};
}

}  // namespace

std::optional<TargetSpec> FramePlan::shadow_maps() const {
  return views.size() > 1 ? std::optional(views.front().depth) : std::nullopt;
}

PlannedView FramePlanner::planned(const View& view, PassSetup setup) const {
  const auto target = [&](TargetFormat format, int samples) {
    return TargetSpec{format, view.size_px.x, view.size_px.y, samples};
  };
  return {.view = view,
          .data = frame_data(view, scene_),
          .setup = setup,
          .colour = target(setup.survey ? TargetFormat::survey : TargetFormat::picture, setup.samples),
          .depth = target(TargetFormat::depth, setup.samples),
          .counts = target(TargetFormat::counts, 1)};
}

FramePlan FramePlanner::plan(const View& view, Capture capture) {
  FramePlan plan{.capture = capture, .resized = std::exchange(size_px_, view.size_px) != view.size_px};
  if (plan.resized) history_.forget();
  Features features = view.environment.features();
  features.shadows &= capture != Capture::survey;
  const bool counting = capture == Capture::counts;

  const Cascades cascades = features.shadows ? fit_cascades(view) : Cascades();
  const float biased_texel_m = widest_biased_texel_m * scene_.terrain.transform().scale();
  for (const View& cascade : cascades.views) {
    const glm::ivec2 size = cascades.texture_size_px();
    PlannedView& caster = plan.views.emplace_back(
        planned(cascade, {.stage = Stage::cascade, .features = features, .counting = counting}));
    caster.corner_px.x = cascade.cascade->number * cascade.size_px.x;
    caster.colour.reset();
    caster.has_ground = !scene_.terrain.level() || view.environment.sun().elevation_deg < 0;
    const float texel_m = cascades.maps.texel / cascades.maps.cubes[cascade.cascade->number].w;
    caster.tree_slope_bias = shadow_slope_bias * std::min(biased_texel_m / texel_m, 1.0F);
    caster.depth = {TargetFormat::depth, size.x, size.y, 1, first_own_number};
    caster.counts = {TargetFormat::counts, shadow_counts_px, shadow_counts_px, 1, first_own_number};
  }

  const bool temporal = view.aa.method == Aa::taa && !surveys(capture);
  const History::Step step = temporal ? history_.step(view) : History::Step{view};
  plan.views.push_back(planned(step.view, {.features = features,
                                           .survey = surveys(capture),
                                           .counting = counting,
                                           .samples = view.aa.samples(),
                                           .alpha_to_coverage = view.aa.covers_by_alpha()}));
  plan.views.back().data.shadows = cascades.maps;
  plan.views.back().data.biased_texel_m = biased_texel_m;
  if (temporal) add_temporal_resolve(plan, step);
  if (view.aa.method == Aa::msaa) {
    plan.resolve = {resolve_setup(plan), *plan.camera().colour, resolved_image(plan, History::spare_image)};
  }
  return plan;
}

ProgramSpec ground_program() { return {"shaders/common/ground.vert", "shaders/common/ground.frag", VertexInput::mesh}; }
ProgramSpec body_program() { return {"shaders/common/body.vert", "shaders/common/body.frag", VertexInput::mesh}; }
ProgramSpec sky_program() { return {"shaders/common/sky.vert", "shaders/common/sky.frag", VertexInput::none}; }
ProgramSpec resolve_program() { return {"shaders/common/sky.vert", "shaders/common/resolve.frag", VertexInput::none}; }

void set_counts(Captured& captured, const FramePlan& plan, const QueryTotals& totals,
                const std::function<Image<uint32_t>(const TargetSpec&)>& read) {
  captured.triangles = totals.triangles;
  captured.fragments = read(plan.camera().counts);
  captured.fragments_shaded = totals.samples_shaded / static_cast<uint64_t>(plan.camera().setup.samples);
  if (!plan.shadow_maps()) return;
  const Image<uint32_t> counts = read(plan.views.front().counts);
  captured.shadow_triangles = totals.shadow_triangles;
  captured.shadow_fragments = std::accumulate(counts.pixels.begin(), counts.pixels.end(), uint64_t{0});
}

}  // namespace forestlod
