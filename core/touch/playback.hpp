#pragma once

#include <memory>
#include <mutex>

#include "core/scene/camera_path.hpp"
#include "core/scene/stir.hpp"

namespace forestlod {

class Simulation;

/// The simulation along a path. It runs as far as is asked for, and remembers each tick. Threads can share it.
class Playback {
 public:
  /// `scene` must outlive it.
  Playback(const Scene& scene, std::vector<Moment> moments);
  ~Playback();

  std::shared_ptr<const Stir> at(int tick);

 private:
  const Scene& scene_;
  std::vector<Moment> moments_;
  std::mutex mutex_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<std::shared_ptr<const Stir>> ticks_;
};

}  // namespace forestlod
