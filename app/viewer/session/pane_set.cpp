#include "app/viewer/session/pane_set.hpp"

#include <fmt/format.h>

#include "core/base/cancel.hpp"
#include "core/experiment/false_colour.hpp"

namespace forestlod::viewer {
namespace {

constexpr size_t history_length = 240;
constexpr int coarsest_divisor = 8;

View reduced(View view, int divisor) {
  view.size_px = glm::max(view.size_px / divisor, 1);
  view.environment.shadow_map_px = std::max(view.environment.shadow_map_px / divisor, 64);
  return view;
}

/// Aims at about ten frames a second, with a wide band so that the size does not hunt.
int next_divisor(int divisor, double frame_s) {
  return std::clamp(divisor + (frame_s > 0.2 ? 1 : 0) - (frame_s < 0.06 ? 1 : 0), 2, coarsest_divisor);
}

}  // namespace

PaneSet::PaneSet(const Gpu& gpu, bool validate, const Cache& cache, Publish publish)
    : gpu_(gpu, validate, cache), publish_(std::move(publish)) {
  output_.device = gpu.info();
  publish_(output_);
}

void PaneSet::take_scene_and_panes(const Request& request) {
  if (request.scene != output_.scene) {
    // Passing poses are not worth the disk, so it has no cache.
    reference_.emplace(*request.scene, Cache());
    traced_.reset();
    on_path_.reset();
    live_.reset();
    output_.scene = request.scene;
  }
  std::vector<std::unique_ptr<Slot>> old = std::exchange(slots_, {});
  for (const auto& [id, built, skipped] : request.panes) {
    const auto known = std::ranges::find_if(old, [&](const auto& slot) { return slot && slot->id == id; });
    Slot& slot = *slots_.emplace_back(known != old.end() ? std::move(*known) : std::make_unique<Slot>(id));
    slot.result.id = id;
    slot.skipped = skipped;
    slot.result.stale |= skipped;
    if (slot.built == built) continue;
    slot.renderer.reset();
    slot.failed_at.reset();
    slot.built = built;
    slot.result = {.id = id, .title = slot.result.title, .picture = slot.result.picture, .stale = true};
  }
}

PaneSet::Laid PaneSet::lay(const Framing& framing) {
  const auto lay_anew = [&](const Framing& wanted) {
    return Laid{wanted, std::make_shared<Flight>(wanted.flight(*output_.scene))};
  };
  Framing from_start = framing;
  from_start.pose = {};
  // Off the path, only its length is wanted.
  const bool serves = on_path_ && (framing.pose.camera ? on_path_->framing.path == framing.path &&
                                                             on_path_->framing.duration_s == framing.duration_s
                                                       : on_path_->framing == from_start);
  if (!serves) on_path_ = lay_anew(from_start);
  output_.path = framing.path;
  output_.flight = on_path_->flight;
  return framing.pose.camera ? lay_anew(framing) : Laid{framing, on_path_->flight};
}

void PaneSet::publish() {
  output_.panes.clear();
  for (const auto& slot : slots_) output_.panes.push_back(slot->result);
  publish_(output_);
}

void PaneSet::draw(const Request& request) {
  if (!request.scene) return;
  take_scene_and_panes(request);
  Framing framing = request.framing;
  const Laid seen = lay(framing);
  framing.pose = request.manner.frozen.value_or(framing.pose);
  const Laid chosen = request.manner.frozen ? lay(framing) : seen;
  output_.view = seen.view();
  // A frozen view keeps its weather and its time, so the reference must too.
  output_.view.environment = chosen.view().environment;
  output_.view.time_s = chosen.view().time_s;
  output_.view.stir = chosen.view().stir;
  if (!request.manner.pushes) live_.reset();
  if (traced_ && (traced_->seen != seen.framing || traced_->weather_of != chosen.framing.pose)) traced_.reset();
  output_.frozen = request.manner.frozen ? std::optional(chosen.view()) : std::nullopt;
  ++frames_;
  if (request.manner.moving) {
    draw_moving(request, chosen);
  } else {
    draw_at_rest(request, seen, chosen);
  }
}

void PaneSet::with_renderer(Slot& slot, const Laid& laid, bool moving, const std::function<void(PaneRenderer&)>& draw) {
  if (!slot.built || slot.is_reference() || (slot.failed_at && (moving || slot.failed_at == laid.framing))) return;
  try {
    const Flight& flight = *laid.flight;
    if (!slot.renderer || !(moving ? slot.renderer->can_draw(flight) : slot.renderer->fits(flight)))
      slot.renderer.emplace(gpu_, slot.built, flight);
    draw(*slot.renderer);
    slot.failed_at.reset();
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    slot.renderer.reset();
    slot.failed_at = laid.framing;
    slot.result = {.id = slot.id, .title = slot.built->subject.title, .problem = error.what()};
  }
}

void PaneSet::report(Slot& slot, const Request& request, std::string note, bool final) {
  PaneResult& result = slot.result;
  slot.renderer->report(request.manner.show, result);
  result.title = slot.built->subject.title;
  result.note = std::move(note);
  if (output_.view.stir && (request.manner.pushes || !output_.view.stir->trees.empty()) &&
      !slot.built->technique->draws_interaction())
    result.note += result.note.empty() ? "draws no interaction" : "; draws no interaction";
  result.problem.clear();
  result.stale = false;
  result.final = final;
}

void PaneSet::record(Slot& slot, bool reduced) const {
  std::vector<Sample>& history = slot.result.history;
  if (history.size() == history_length) history.erase(history.begin());
  history.push_back({frames_, slot.result.figures, reduced});
}

void PaneSet::draw_moving(const Request& request, const Laid& chosen) {
  const Manner& manner = request.manner;
  const int divisor = manner.drops_resolution && output_.device->software ? divisor_ : 1;
  View view = reduced(output_.view, divisor);
  view.time_s = manner.clock_s.value_or(view.time_s);
  if (manner.pushes && !manner.frozen && !request.scene->bodies.empty()) {
    if (!live_) live_.emplace(*request.scene);
    live_->advance(manner, view);
  }
  const bool takes_picture = !shows_counts(manner.show) || manner.counts_while_moving;
  const bool takes_counts = shows_counts(manner.show) || manner.counts_while_moving;
  std::string note = divisor == 1 ? "" : fmt::format("1/{} size while moving", divisor);
  if (divisor > 1 && !manner.frozen) note += ", with levels to match";
  if (manner.show == Show::error) note += std::string(note.empty() ? "" : "; ") + "errors show at rest";

  const Stopwatch watch;
  // The first to be drawn meets the window's own frame, so they take turns.
  for (size_t turn = 0; turn < slots_.size(); ++turn) {
    const auto& slot = slots_[(turn + static_cast<size_t>(frames_)) % slots_.size()];
    if (slot->skipped) continue;
    with_renderer(*slot, chosen, true, [&](PaneRenderer& renderer) {
      if (!manner.frozen) {
        renderer.follow(view, takes_picture, takes_counts);
      } else {
        if (!renderer.is_settled_at(chosen.framing)) renderer.settle(chosen.framing, *chosen.flight);
        renderer.look_at_frozen(view, takes_picture, takes_counts);
      }
      if (!request.timed) renderer.forget_time();
      report(*slot, request, note, false);
      record(*slot, divisor > 1);
    });
  }
  divisor_ = next_divisor(divisor_, watch.seconds());

  if (std::ranges::any_of(slots_, &Slot::wants_reference)) {
    // Each moment of a wind, or of a body, is a new scene to the ray tracer.
    if (view.environment.features().wind || (view.stir && (manner.pushes || !request.framing.pose.camera))) {
      show_reference(request, nullptr,
                     view.stir ? "while bodies move it is not traced" : "in wind it is traced only at rest");
    } else {
      const int coarse = std::max(coarsest_divisor, request.framing.size_px.x / 80);
      const ReferenceFrame frame = reference_->frame(reduced(output_.view, coarse));
      show_reference(request, &frame, fmt::format("1/{} size while moving", coarse));
    }
  }
  publish();
}

void PaneSet::draw_at_rest(const Request& request, const Laid& seen, const Laid& chosen) {
  const Manner& manner = request.manner;
  for (const auto& slot : slots_) {
    if (slot->renderer && slot->renderer->is_settled_at(chosen.framing) && !manner.frozen) continue;
    if (slot->is_reference() ? traced_.has_value() : slot->failed_at == chosen.framing) continue;
    slot->result.final = false;
    slot->result.note = slot->built ? "drawing" : "";
  }
  publish();
  const bool waits_for_error = manner.show == Show::error;
  for (const auto& slot : slots_) {
    throw_if_cancelled();
    with_renderer(*slot, chosen, false, [&](PaneRenderer& renderer) {
      if (!renderer.is_settled_at(chosen.framing) || (!manner.frozen && renderer.shows_frozen()))
        renderer.settle(chosen.framing, *chosen.flight);
      if (manner.frozen) renderer.look_at_frozen(output_.view, true, true);
      report(*slot, request, "", !waits_for_error || renderer.is_measured());
    });
    publish();
  }
  for (const auto& slot : slots_) {
    if (!request.timed || manner.frozen || !slot->renderer || slot->renderer->is_timed()) continue;
    with_renderer(*slot, chosen, false, [&](PaneRenderer& renderer) {
      renderer.take_time();
      report(*slot, request, "", slot->result.final);
      record(*slot, false);
    });
  }
  publish();
  refine_reference(request, seen);
  publish();
}

void PaneSet::refine_reference(const Request& request, const Laid& seen) {
  const Manner& manner = request.manner;
  const bool shown = std::ranges::any_of(slots_, &Slot::is_reference);
  // Figures that nobody has asked for can wait for a build.
  const bool measures = !manner.frozen && (manner.show == Show::error || (manner.measures_errors && request.timed));
  if (manner.frozen) note_on_errors(request, "a frozen view has no errors");
  if (!shown && !measures) return;
  if (const auto refusal = reference_->refusal(output_.view)) {
    show_reference(request, nullptr, *refusal);
    return note_on_errors(request, *refusal);
  }

  int divisor = shown ? coarsest_divisor : 1;
  if (traced_) {
    divisor = traced_->divisor / 2;
    show_reference(request, &traced_->frame, divisor > 0 ? "refining" : "");
  }
  for (; divisor > 0; divisor /= 2) {
    int told = -1;
    const Progress progress = [&](double done) {
      // Each step has four times the pixels of the one before.
      const int percent = static_cast<int>((shown ? 25 + 75 * done : 100 * done) / (divisor * divisor)) / 5 * 5;
      if (std::exchange(told, percent) == percent) return;
      for (const auto& slot : slots_) {
        if (slot->is_reference()) slot->result.note = fmt::format("refining, {}%", percent);
      }
      if (measures) note_on_errors(request, fmt::format("errors wait for the reference, {}%", percent));
      publish();
    };
    View view = output_.view;
    view.size_px = reduced(view, divisor).size_px;
    traced_ = {seen.framing, manner.frozen.value_or(seen.framing.pose), divisor, reference_->frame(view, progress)};
    show_reference(request, &traced_->frame, divisor > 1 ? "refining" : "");
    publish();
  }

  for (const auto& slot : slots_) {
    if (!measures || !slot->renderer || slot->renderer->is_measured()) continue;
    with_renderer(*slot, seen, false, [&](PaneRenderer& renderer) {
      renderer.measure(traced_->frame);
      report(*slot, request, "", true);
    });
    publish();
  }
}

void PaneSet::show_reference(const Request& request, const ReferenceFrame* frame, const std::string& note) {
  for (const auto& slot : slots_) {
    if (!slot->is_reference()) continue;
    const bool final = frame != nullptr && note.empty();
    slot->result = {.id = slot->id,
                    .title = slot->built->subject.title,
                    .picture = frame != nullptr ? std::make_shared<Image8>(frame->picture) : nullptr,
                    .final = final,
                    .note = final && request.manner.show != Show::colour ? "the reference has only colour" : note};
  }
}

void PaneSet::note_on_errors(const Request& request, const std::string& note) {
  for (const auto& slot : slots_) {
    if (request.manner.show == Show::error && slot->renderer && !slot->renderer->is_measured())
      slot->result.note = note;
  }
}

}  // namespace forestlod::viewer
