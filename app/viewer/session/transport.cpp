#include "app/viewer/session/transport.hpp"

namespace forestlod::viewer {

void Transport::play(bool on) {
  played_s_.reset();
  if (!on) return;
  session_.framing.pose = {session_.framing.pose.tick};
  played_s_ = static_cast<double>(session_.framing.pose.tick) / ticks_per_second;
}

void Transport::seek(int tick) {
  played_s_.reset();
  session_.framing.pose = {tick};
}

void Transport::choose(std::shared_ptr<const PathSpec> path) {
  session_.pin_frozen_pose();
  session_.framing.path = std::move(path);
  seek(0);
}

void Transport::add_keyframe() {
  const std::optional<Camera> camera = session_.camera();
  const auto time_s = static_cast<float>(std::round(*recorded_s_ * ticks_per_second) / ticks_per_second);
  if (!camera || (!keyframes_.empty() && time_s <= keyframes_.back().time_s)) return;
  // A rest needs only its two ends.
  const size_t count = keyframes_.size();
  if (count >= 2 && keyframes_[count - 1].camera == camera && keyframes_[count - 2].camera == camera)
    keyframes_.pop_back();
  keyframes_.push_back({time_s, *camera});
}

void Transport::record(bool on) {
  if (on == recording()) return;
  if (on) {
    recorded_s_ = 0;
    return add_keyframe();
  }
  recorded_s_.reset();
  if (keyframes_.empty()) return;
  keyframes_.front().environment = session_.framing.pose.weather;
  choose(PathSpec{"recording " + std::to_string(++recordings_), std::nullopt, std::exchange(keyframes_, {})});
  unsaved.push_back(session_.framing.path);
}

void Transport::advance(double elapsed_s) {
  Pose& pose = session_.framing.pose;
  if (pose.camera) played_s_.reset();
  if (const Flight* flight = session_.flight(); played_s_ && flight != nullptr) {
    *played_s_ = std::fmod(*played_s_ + elapsed_s, static_cast<double>(flight->moments.size()) / ticks_per_second);
    pose.tick = static_cast<int>(*played_s_ * ticks_per_second);
  }
  if (!recorded_s_) return;
  recorded_s_ = std::min(*recorded_s_ + elapsed_s, duration_range_s.high);
  add_keyframe();
  if (recorded_s_ == duration_range_s.high) record(false);
}

}  // namespace forestlod::viewer
