#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "core/render/view.hpp"
#include "core/scene/camera_path.hpp"
#include "core/scene/scene.hpp"
#include "core/touch/playback.hpp"

namespace forestlod {

/// What is taken along a flight, beside the counts.
struct Protocol {
  /// Without them there is no reference.
  bool errors = true;
  /// It needs a reference for the tick before each measured one too.
  bool flicker = false;
  int frames_in_flight = 1;
};

/// A camera path at one image size, and the ticks on it that are measured.
struct Flight {
  std::vector<Moment> moments;
  glm::ivec2 size_px{0};
  /// Ascending.
  std::vector<int> measured;
  AntiAliasing aa;
  Protocol protocol;
  /// From `animate`. It is not stored with the rest.
  std::shared_ptr<Playback> playback;

  /// Measures `frames` evenly spaced ticks, both ends among them, or every tick. One frame is the middle one.
  static Flight along(std::vector<Moment> moments, glm::ivec2 size_px, std::optional<int> frames,
                      AntiAliasing aa = {}) {
    const int ticks = static_cast<int>(moments.size());
    const int count = std::min(frames.value_or(ticks), ticks);
    Flight flight{std::move(moments), size_px, {}, aa};
    for (int frame = 0; frame < count; ++frame) {
      flight.measured.push_back(flight.tick_at(count == 1 ? 0.5 : static_cast<double>(frame) / (count - 1)));
    }
    return flight;
  }

  /// Gives its views the motion of the scene's bodies, if it has any. `scene` must outlive it.
  Flight& animate(const Scene& scene) {
    if (!scene.bodies.empty()) playback = std::make_shared<Playback>(scene, moments);
    return *this;
  }

  int tick_at(double along) const {
    return static_cast<int>(std::lround(along * static_cast<double>(moments.size() - 1)));
  }

  View view(int tick) const {
    const Moment& moment = moments[static_cast<size_t>(tick)];
    return {.camera = moment.camera,
            .size_px = size_px,
            .time_s = static_cast<double>(tick) / ticks_per_second,
            .cut = tick == 0,
            .environment = moment.environment,
            .aa = aa,
            .stir = playback ? playback->at(tick) : nullptr};
  }

  /// Whether any measured tick could show a tree that a body has moved, or its shadow.
  bool shows_disturbed_trees(const Scene& scene) const {
    return playback && std::ranges::any_of(measured, [&](int tick) {
             const View seen = view(tick);
             return std::ranges::any_of(seen.stir->trees, [&](const BentTree& bent) {
               const Stand& stand = scene.stands[bent.stand];
               const Sphere sphere = stand.sphere_of(stand.trees[bent.tree]);
               // Twice its radius allows for the push and the wind, and ten times for a low sun.
               return sphere_in_frustum(seen.frustum(), sphere.centre,
                                        sphere.radius * (seen.environment.shadows ? 10.0F : 2.0F));
             });
           });
  }

  /// Of every step since the measured tick before the `frame`th.
  StepTimes steps_before(size_t frame) const {
    StepTimes times;
    for (int tick = frame == 0 ? 0 : measured[frame - 1] + 1; playback && tick <= measured[frame]; ++tick)
      times.add(playback->at(tick)->times);
    return times;
  }

  /// Those that any tick has.
  Features features() const {
    Features any;
    for (const Moment& moment : moments) any = any | moment.environment.features();
    return any;
  }

  /// The measured ticks whose pictures are kept: the first, the middle and the last.
  std::vector<int> pictured() const {
    std::vector<int> ticks{measured.front(), measured[measured.size() / 2], measured.back()};
    ticks.erase(std::ranges::unique(ticks).begin(), ticks.end());
    return ticks;
  }

  static void fields(auto& self, auto& visit) {
    visit(self.moments, self.size_px, self.measured, self.aa, self.protocol);
  }
};

}  // namespace forestlod
