#include "core/experiment/fly.hpp"

#include <numeric>

#include "core/base/stopwatch.hpp"
#include "core/experiment/image_measures.hpp"
#include "core/experiment/statistics.hpp"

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

/// All but the times and `pop`.
void measure_frame(Renderer& renderer, const View& view, const Image8& picture, const ReferenceFrame& reference,
                   const Mask& reference_mask, FrameResult& result) {
  const Captured counts = renderer.draw(view, Capture::counts);
  Cover seen = cover_of(counts.image);
  result.triangles = static_cast<double>(counts.triangles);
  result.fragments = std::accumulate(counts.fragments.pixels.begin(), counts.fragments.pixels.end(), 0.0);
  result.fragments_shaded = static_cast<double>(counts.fragments_shaded);
  result.overdraw = ratio(*result.fragments, total(seen.leaf) + total(seen.wood));
  result.flip = tree_flip(reference.picture, reference_mask, picture, near_trees(seen));
  result.reference_noise = tree_flip(reference.picture, reference_mask, reference.half_picture, reference_mask);

  const Cover cover = mean_cover(renderer, view, std::move(seen), reference.cover);
  result.reference_leaf_px = total(reference.cover.leaf);
  result.coverage = ratio(total(cover.leaf), *result.reference_leaf_px);
  result.wood_coverage = ratio(total(cover.wood), total(reference.cover.wood));
  result.leaves_kept = leaves_kept(reference.cover, cover);
}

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

FrameTime time_tick(Renderer& renderer, View view) {
  // The approach has made the cut. Timing it again would charge a start-up to techniques that keep state.
  view.cut = false;
  const Stopwatch watch;
  renderer.update(view);
  const Captured frame = renderer.draw(view, Capture::none);
  return {watch.ms_until(frame.completed), watch.ms_until(frame.submitted)};
}

}  // namespace

void Pilot::approach(int tick) {
  // Tick 0 is a cut. Its own view stands in for the tick before, so that it too is drawn on a warm device.
  if (tick == 0) renderer_.update(flight_.view(0));
  const bool just_drawn = tick > 0 && next_tick_ == tick;
  while (next_tick_ < tick) renderer_.update(flight_.view(next_tick_++));
  if (!just_drawn) renderer_.draw(flight_.view(std::max(tick - 1, 0)), Capture::none);
  next_tick_ = tick + 1;
}

Measured measure_flight(Renderer& renderer, Reference& reference, const Flight& flight, const PictureSink& keep,
                        const Progress& progress) {
  Measured measured;
  Pilot pilot(renderer, flight);
  const auto frame_count = static_cast<double>(flight.measured.size());
  for (const int tick : flight.measured) {
    const View view = flight.view(tick);
    const ReferenceFrame truth = reference.frame(view);
    const Mask mask = near_trees(truth.cover);
    pilot.approach(tick);
    const Image8 before = tick > 0 ? renderer.draw(view, Capture::picture).image : Image8();
    renderer.update(view);
    const Captured after = renderer.draw(view, Capture::picture);

    FrameResult& result = measured.frames.emplace_back(tick);
    if (tick > 0) result.pop = change_flip(before, after.image, mask);
    measure_frame(renderer, view, after.image, truth, mask, result);
    result.gpu_ms = after.gpu_ms;
    for (const PassTime& pass : after.passes) add_pass_time(measured.passes, pass.name, pass.ms / frame_count);
    if (keep) keep(tick, after.image);
    progress(static_cast<double>(measured.frames.size()) / frame_count);
  }
  return measured;
}

std::vector<FrameTime> time_flight(Renderer& renderer, Renderer& treeless, const Flight& flight,
                                   const Progress& progress) {
  warm_up(renderer, flight);
  warm_up(treeless, flight);

  // A fast technique flies several laps, so that one stall of the machine does not set a frame's time.
  constexpr double least_s = 0.3;
  constexpr int most_laps = 51;
  std::vector<std::vector<FrameTime>> laps_by_frame(flight.measured.size());
  const Stopwatch watch;
  for (int lap = 0; lap < most_laps && (lap % 2 == 0 || watch.seconds() < least_s); ++lap) {
    Pilot pilot(renderer, flight);
    for (size_t frame = 0; frame < flight.measured.size(); ++frame) {
      const View view = flight.view(flight.measured[frame]);
      pilot.approach(flight.measured[frame]);
      FrameTime& time = laps_by_frame[frame].emplace_back(time_tick(renderer, view));
      treeless.draw(view, Capture::none);
      time.treeless_ms = time_tick(treeless, view).frame_ms;
      if (lap == 0) progress(static_cast<double>(frame + 1) / static_cast<double>(flight.measured.size()));
    }
  }

  std::vector<FrameTime> medians;
  for (const std::vector<FrameTime>& laps : laps_by_frame) {
    const auto median_of = [&](double FrameTime::* member) { return summarise(column(laps, member))->median; };
    medians.push_back(
        {median_of(&FrameTime::frame_ms), median_of(&FrameTime::cpu_ms), median_of(&FrameTime::treeless_ms)});
  }
  return medians;
}

}  // namespace forestlod
