#include "app/viewer/session/pane_renderer.hpp"

#include "core/base/cancel.hpp"
#include "core/experiment/false_colour.hpp"

namespace forestlod::viewer {

PaneRenderer::PaneRenderer(OpenGpu& gpu, std::shared_ptr<const Built> built, const Flight& flight)
    : built_(std::move(built)),
      features_(flight.features()),
      size_px_(flight.size_px),
      renderer_(gpu.renderer(*built_->scene, *built_->technique, features_)) {}

void PaneRenderer::capture(const View& view, const Stopwatch& watch, bool takes_picture, bool takes_counts) {
  drawn_view_ = view;
  drawn_ = {};
  figures_ = {};
  passes_.clear();
  if (takes_picture) {
    Captured captured = renderer_->draw(view, Capture::picture);
    figures_.frame_ms = watch.ms_until(captured.completed);
    figures_.gpu_ms = captured.gpu_ms;
    passes_ = std::move(captured.passes);
    drawn_.picture = std::move(captured.image);
  }
  if (view.stir && view.stir->times.steps > 0) figures_.step_ms = view.stir->times.total_ms() / view.stir->times.steps;
  if (takes_counts) {
    drawn_.counts = renderer_->draw(view, Capture::counts);
    set_counts(drawn_.counts, figures_);
  }
  statistics_ = renderer_->statistics();
}

void PaneRenderer::follow(View view, bool takes_picture, bool takes_counts) {
  settled_.reset();
  // Fades need time to pass, and a history of another size is no use.
  const bool resized = !updated_ || view.size_px != updated_->size_px;
  view.cut = resized || view.time_s <= updated_->time_s;
  const Stopwatch watch;
  renderer_->update(view);
  capture(view, watch, takes_picture, takes_counts);
  // That frame has also paid for new targets.
  if (resized) forget_time();
  updated_ = view;
}

void PaneRenderer::settle(const Framing& framing, const Flight& flight) {
  settled_.reset();
  updated_.reset();
  shows_frozen_ = false;
  Pilot pilot(*renderer_, flight);
  const View view = pilot.approach(framing.tick_in(flight));
  const Stopwatch watch;
  renderer_->update(view);
  update_ms_ = watch.seconds() * 1000;
  capture(view, watch, true, true);
  forget_time();
  updated_ = view;
  settled_ = framing;
}

void PaneRenderer::look_at_frozen(View view, bool takes_picture, bool takes_counts) {
  shows_frozen_ = true;
  view.frozen = updated_->frustum();
  view.time_s = updated_->time_s;
  view.environment = updated_->environment;
  view.stir = updated_->stir;
  view.cut = false;
  // The temporal resolve's history moves only with `update`.
  if (view.aa.method == Aa::taa) view.aa = {};
  capture(view, {}, takes_picture, takes_counts);
  // No engine draws such a frame.
  forget_time();
}

void PaneRenderer::forget_time() {
  figures_.frame_ms.reset();
  figures_.gpu_ms.reset();
  passes_.clear();
}

void PaneRenderer::take_time() {
  constexpr double least_s = 0.2;
  double least_ms = std::numeric_limits<double>::max();
  const Stopwatch all;
  for (int draws = 0; all.seconds() < least_s || (draws < 3 && all.seconds() < 2); ++draws) {
    throw_if_cancelled();
    const Stopwatch watch;
    least_ms = std::min(least_ms, watch.ms_until(renderer_->draw(*updated_, Capture::none).completed));
  }
  Captured stamped = renderer_->draw(*updated_, Capture::picture);
  figures_.frame_ms = update_ms_ + least_ms;
  figures_.gpu_ms = stamped.gpu_ms;
  passes_ = std::move(stamped.passes);
}

void PaneRenderer::measure(const ReferenceFrame& reference) {
  FrameResult figures = figures_;
  measure_errors(*renderer_, *updated_, drawn_, reference, std::nullopt, figures);
  figures_ = figures;
  drawn_.reference = reference.picture;
}

void PaneRenderer::report(Show show, PaneResult& result) {
  if (show == Show::lod && drawn_view_.aa.method == Aa::msaa) {
    // The mean of two levels' numbers would show as a third.
    View plain = drawn_view_;
    plain.aa = {};
    result.picture = std::make_shared<Image8>(level_picture(renderer_->draw(plain, Capture::survey).image));
  } else {
    result.picture =
        std::make_shared<Image8>(shown_picture(show == Show::error && !is_measured() ? Show::colour : show, drawn_));
  }
  result.figures = figures_;
  result.bytes = renderer_->ledger().held();
  result.statistics = statistics_;
  result.passes = passes_;
}

}  // namespace forestlod::viewer
