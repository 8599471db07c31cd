#include "core/experiment/fly.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/base/cancel.hpp"
#include "core/base/stopwatch.hpp"
#include "core/experiment/image_measures.hpp"
#include "core/experiment/statistics.hpp"
#include "core/render/history.hpp"

namespace forestlod {
namespace {

/// Offsets (i, i * step) / count, wrapped into the pixel. An odd count makes them symmetric about its centre, which is
/// the first: a set that leaned one way would move leaves between tiles, and lower `leaves_kept`.
struct Lattice {
  int count;
  int step;
};

/// 10,000 samples of the leaves put their area within about 1%. Wood has few pixels, and is held to 2%.
Lattice lattice_for(const Cover& reference) {
  const double wanted =
      std::max(ratio(10'000, total(reference.leaf)).value_or(0), ratio(2'500, total(reference.wood)).value_or(0));
  for (const Lattice lattice : {Lattice{7, 3}, {13, 5}, {21, 8}, {55, 21}}) {
    if (lattice.count >= wanted) return lattice;
  }
  return {89, 34};
}

/// Averages surveys over sub-pixel offsets. `first` is the survey at the pixels' centres.
Cover mean_cover(Renderer& renderer, View view, Cover first, const Cover& reference) {
  const auto [count, step] = lattice_for(reference);
  Cover mean = std::move(first);
  for (int sample = 1; sample < count; ++sample) {
    throw_if_cancelled();
    const glm::vec3 point = glm::vec3(sample * glm::ivec3(1, step, 2) % count) / static_cast<float>(count);
    view.offset_px = glm::vec2(point - glm::round(point));
    view.noise_phase = point.z;
    const Cover next = cover_of(renderer.draw(view, Capture::survey).image);
    const float weight = 1 / static_cast<float>(sample + 1);
    for (size_t pixel = 0; pixel < mean.leaf.pixels.size(); ++pixel) {
      mean.leaf.pixels[pixel] += (next.leaf.pixels[pixel] - mean.leaf.pixels[pixel]) * weight;
      mean.wood.pixels[pixel] += (next.wood.pixels[pixel] - mean.wood.pixels[pixel]) * weight;
    }
  }
  return mean;
}

Reading reading_of(std::optional<uint64_t> count) { return count ? Reading(*count) : std::nullopt; }

/// Drivers compile a shader when it is first drawn, so each measured tick is drawn once, as far as two seconds allow.
void warm_up(Renderer& renderer, const Flight& flight) {
  const Stopwatch watch;
  int next_tick = 0;
  for (const int tick : flight.measured) {
    while (next_tick <= tick) renderer.update(flight.view(next_tick++));
    renderer.draw(flight.view(tick), Capture::none);
    if (watch.seconds() > 2) return;
  }
}

bool same_shaders_and_maps(const Environment& a, const Environment& b) {
  return a.features() == b.features() && a.shadow_cascades == b.shadow_cascades && a.shadow_map_px == b.shadow_map_px;
}

/// The time from one frame's completion to the next while `in_flight` copies of it are kept with the device.
double period_ms(Renderer& renderer, const View& view, int in_flight, double alone_ms) {
  constexpr double wanted_ms = 20;
  const int timed = static_cast<int>(std::clamp(wanted_ms / alone_ms, 3.0, 64.0));
  const auto next_frame = [&] {
    renderer.submit_again(view);
    renderer.wait(static_cast<size_t>(in_flight - 1));
  };
  for (int frame = 0; frame < in_flight; ++frame) next_frame();
  const Stopwatch watch;
  for (int frame = 0; frame < timed; ++frame) next_frame();
  const double ms = watch.seconds() * 1000 / timed;
  renderer.wait(0);
  return ms;
}

FrameTime time_tick(Renderer& renderer, const View& view, int in_flight) {
  const Stopwatch watch;
  renderer.update(view);
  const double update_ms = watch.seconds() * 1000;
  // The frames that follow repeat the drawing alone, so what `update` gave the device is timed here.
  if (in_flight > 1) renderer.wait(0);
  const double waited_ms = in_flight > 1 ? watch.seconds() * 1000 - update_ms : 0;
  const Captured frame = renderer.draw(view, Capture::none);
  const double alone_ms = watch.ms_until(frame.completed);
  return {.frame_ms = in_flight > 1 ? update_ms + waited_ms + period_ms(renderer, view, in_flight, alone_ms) : alone_ms,
          .cpu_ms = watch.ms_until(frame.submitted) - waited_ms,
          .update_ms = update_ms};
}

}  // namespace

void set_counts(const Captured& counts, FrameResult& result) {
  const Cover seen = cover_of(counts.image);
  result.triangles = static_cast<double>(counts.triangles);
  result.fragments = std::accumulate(counts.fragments.pixels.begin(), counts.fragments.pixels.end(), 0.0);
  result.fragments_shaded = static_cast<double>(counts.fragments_shaded);
  result.overdraw = ratio(*result.fragments, total(seen.leaf) + total(seen.wood));
  result.shadow_triangles = reading_of(counts.shadow_triangles);
  result.shadow_fragments = reading_of(counts.shadow_fragments);
}

void measure_errors(Renderer& renderer, const View& view, const Drawn& drawn, const ReferenceFrame& reference,
                    const std::optional<ReferenceFrame>& previous, FrameResult& result) {
  const Image8& survey = drawn.counts.image;
  const Mask reference_mask = near_trees(reference.cover, reference.tree_shade);
  Cover seen = cover_of(survey);
  const Image<float> shade = view.environment.shadows
                                 ? tree_shade_of(survey, renderer.draw(view, Capture::terrain_shade).image)
                                 : Image<float>();
  const Mask seen_mask = near_trees(seen, shade);
  result.flip = tree_flip(reference.picture, reference_mask, drawn.picture, seen_mask);
  result.reference_noise = tree_flip(reference.picture, reference_mask, reference.half_picture, reference_mask);
  if (!drawn.before.pixels.empty()) result.pop = change_flip(drawn.before, drawn.picture, reference_mask);
  if (previous) {
    Mask either = near_trees(previous->cover, previous->tree_shade);
    std::ranges::transform(either.pixels, seen_mask.pixels, either.pixels.begin(), std::ranges::max);
    const Image8 carried = carried_forward(previous->picture, drawn.previous, drawn.picture);
    result.flicker = tree_flip(reference.picture, reference_mask, carried, either);
  }

  const Cover cover = mean_cover(renderer, view, std::move(seen), reference.cover);
  result.reference_leaf_px = total(reference.cover.leaf);
  result.coverage = ratio(total(cover.leaf), *result.reference_leaf_px);
  result.wood_coverage = ratio(total(cover.wood), total(reference.cover.wood));
  result.leaves_kept = leaves_kept(reference.cover, cover);
}

Pilot::Pilot(Renderer& renderer, const Flight& flight, Purpose purpose)
    : renderer_(renderer),
      flight_(flight),
      drawn_ticks_(flight.aa.method == Aa::taa && purpose == Purpose::pictures ? taa_settling_ticks : 1),
      next_tick_(-drawn_ticks_) {}

View Pilot::approach(int tick, Image8* picture_before) {
  for (; next_tick_ < tick; ++next_tick_) {
    throw_if_cancelled();
    View view = flight_.view(std::max(next_tick_, 0));
    view.cut = next_tick_ == -drawn_ticks_;
    renderer_.update(view);
    if (picture_before != nullptr && next_tick_ + 1 == tick) {
      *picture_before = renderer_.draw(view, Capture::picture).image;
    } else if (tick - next_tick_ <= drawn_ticks_) {
      renderer_.draw(view, Capture::none);
    }
  }
  next_tick_ = tick + 1;
  View view = flight_.view(tick);
  view.cut = false;
  // Or this tick's time would include compiling and allocating for what it switches on or off.
  if (tick > 0 && !same_shaders_and_maps(view.environment, flight_.view(tick - 1).environment)) {
    renderer_.draw(view, Capture::none);
  }
  return view;
}

std::optional<std::string> why_no_errors(const Reference& reference, const Flight& flight, int tick) {
  return flight.protocol.errors ? reference.refusal(flight.view(tick)) : "the experiment has errors off";
}

bool takes_flicker(const Reference& reference, const Flight& flight, int tick) {
  return flight.protocol.flicker && tick > 0 && !why_no_errors(reference, flight, tick) &&
         !why_no_errors(reference, flight, tick - 1);
}

Measured measure_flight(Renderer& renderer, Reference& reference, const Flight& flight, const PictureSink& keep,
                        const Progress& progress) {
  Measured measured;
  Pilot pilot(renderer, flight);
  const auto frame_count = static_cast<double>(flight.measured.size());
  int refused = 0;
  Drawn drawn;
  for (const int tick : flight.measured) {
    const bool flickers = takes_flicker(reference, flight, tick);
    // The last measured picture stays unless the pilot draws a later one.
    drawn = {std::move(drawn.picture)};
    const View view = pilot.approach(tick, flickers ? &drawn.previous : nullptr);
    const std::optional<std::string> refusal = why_no_errors(reference, flight, tick);
    if (tick > 0 && !refusal) drawn.before = renderer.draw(view, Capture::picture).image;
    renderer.update(view);
    Captured after = renderer.draw(view, Capture::picture);
    measured.statistics.push_back(renderer.statistics());
    drawn.counts = renderer.draw(view, Capture::counts);

    FrameResult& result = measured.frames.emplace_back(tick);
    set_counts(drawn.counts, result);
    result.distance_m = glm::distance(view.camera.eye, view.camera.target);
    result.gpu_ms = after.gpu_ms;
    for (const PassTime& pass : after.passes) add_pass_time(measured.passes, pass.name, pass.ms / frame_count);
    drawn.picture = std::move(after.image);
    if (refusal) {
      measured.errors_missing =
          fmt::format("{} of {} frames have no errors: {}", ++refused, flight.measured.size(), *refusal);
    } else {
      const auto previous = flickers ? std::optional(reference.frame(flight.view(tick - 1))) : std::nullopt;
      ReferenceFrame truth = reference.frame(view);
      measure_errors(renderer, view, drawn, truth, previous, result);
      drawn.reference = std::move(truth.picture);
    }
    if (keep) keep(tick, drawn);
    progress(static_cast<double>(measured.frames.size()) / frame_count);
  }
  return measured;
}

std::vector<FrameTime> time_flight(Renderer& renderer, Renderer& treeless, const Flight& flight,
                                   const Progress& progress) {
  // The simulation runs to the end first, so that it and the frames do not slow each other.
  flight.view(flight.measured.back());
  warm_up(renderer, flight);
  warm_up(treeless, flight);

  // A fast technique flies several laps, so that one stall of the machine does not set a frame's time.
  constexpr double least_s = 0.3;
  constexpr int most_laps = 51;
  const int in_flight = flight.protocol.frames_in_flight;
  std::vector<std::vector<FrameTime>> laps_by_frame(flight.measured.size());
  const Stopwatch watch;
  for (int lap = 0; lap < most_laps && (lap % 2 == 0 || watch.seconds() < least_s); ++lap) {
    Pilot pilot(renderer, flight, Pilot::Purpose::times);
    for (size_t frame = 0; frame < flight.measured.size(); ++frame) {
      const View view = pilot.approach(flight.measured[frame]);
      FrameTime& time = laps_by_frame[frame].emplace_back(time_tick(renderer, view, in_flight));
      treeless.draw(view, Capture::none);
      time.treeless_ms = time_tick(treeless, view, in_flight).frame_ms;
      if (lap == 0) progress(static_cast<double>(frame + 1) / static_cast<double>(flight.measured.size()));
    }
  }

  std::vector<FrameTime> medians;
  for (const std::vector<FrameTime>& laps : laps_by_frame) {
    const auto median_of = [&](double FrameTime::* member) { return summarise(column(laps, member))->median; };
    medians.push_back({median_of(&FrameTime::frame_ms), median_of(&FrameTime::cpu_ms),
                       median_of(&FrameTime::treeless_ms), median_of(&FrameTime::update_ms),
                       flight.steps_before(medians.size())});
  }
  return medians;
}

}  // namespace forestlod
