#include "core/touch/playback.hpp"

#include "core/touch/simulation.hpp"

namespace forestlod {

Playback::Playback(const Scene& scene, std::vector<Moment> moments) : scene_(scene), moments_(std::move(moments)) {}

Playback::~Playback() = default;

std::shared_ptr<const Stir> Playback::at(int tick) {
  const std::scoped_lock lock(mutex_);
  if (!simulation_) simulation_ = std::make_unique<Simulation>(scene_);
  while (std::ssize(ticks_) <= tick) {
    simulation_->advance_to(static_cast<double>(ticks_.size()) / ticks_per_second,
                            moments_.at(ticks_.size()).environment);
    ticks_.push_back(std::make_shared<const Stir>(simulation_->stir()));
  }
  return ticks_[static_cast<size_t>(tick)];
}

}  // namespace forestlod
