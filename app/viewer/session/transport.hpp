#pragma once

#include "app/viewer/session/session.hpp"

namespace forestlod::viewer {

/// Plays the session's path in real time, or records the camera as a new one.
class Transport {
 public:
  explicit Transport(Session& session) : session_(session) {}

  void play(bool on);
  bool playing() const { return played_s_.has_value(); }
  /// Puts the camera on the path.
  void seek(int tick);
  void choose(PathSpec path) { choose(std::make_shared<PathSpec>(std::move(path))); }
  void choose(std::shared_ptr<const PathSpec> path);

  /// When it ends, the recording becomes the path.
  void record(bool on);
  bool recording() const { return recorded_s_.has_value(); }
  double recorded_s() const { return recorded_s_.value_or(0); }

  void advance(double elapsed_s);

  /// The recordings that are in no file.
  std::vector<std::shared_ptr<const PathSpec>> unsaved;

 private:
  void add_keyframe();

  Session& session_;
  std::optional<double> played_s_;
  std::optional<double> recorded_s_;
  std::vector<Keyframe> keyframes_;
  int recordings_ = 0;
};

}  // namespace forestlod::viewer
