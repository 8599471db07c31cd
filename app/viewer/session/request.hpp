#pragma once

#include "app/viewer/session/choices.hpp"
#include "core/experiment/frame_result.hpp"
#include "core/experiment/pictures.hpp"
#include "core/render/renderer.hpp"

// What passes between the window's thread and the one that draws.

namespace forestlod::viewer {

struct Built {
  std::shared_ptr<const Scene> scene;
  Subject subject;
  /// Null for the reference.
  std::unique_ptr<Technique> technique;
};

struct PaneRequest {
  int id = 0;
  /// Null while there is none for this scene.
  std::shared_ptr<const Built> built;
  bool skipped = false;

  bool operator==(const PaneRequest&) const = default;
};

/// How the panes are drawn. None of it is part of an experiment.
struct Manner {
  Show show = Show::colour;
  /// Levels and culling stay those of this pose.
  std::optional<Pose> frozen;
  /// Frames follow each other as in a game. At rest each pane is drawn as the runner would draw it.
  bool moving = false;
  /// While moving, what takes the place of the path's time, so that fades run and the wind blows.
  std::optional<double> clock_s;
  /// Only a software driver does so.
  bool drops_resolution = true;
  bool counts_while_moving = true;
  bool measures_errors = true;
  /// While moving: the bodies run on `clock_s` from when this was set, and the scene's ball heads for `ball`.
  bool pushes = false;
  std::optional<glm::vec3> ball;

  bool operator==(const Manner&) const = default;
};

struct Request {
  std::shared_ptr<const Scene> scene;
  std::vector<PaneRequest> panes;
  Framing framing;
  Manner manner;
  /// False beside a build, which would slow a frame.
  bool timed = true;

  bool operator==(const Request&) const = default;
};

struct Sample {
  /// Counts the frames of all panes together.
  int number = 0;
  FrameResult figures;
  bool reduced = false;
};

struct PaneResult {
  int id = 0;
  /// Of what the picture shows, which may not be the latest choice.
  std::string title;
  /// Smaller than the pane while the camera moves or the reference refines.
  std::shared_ptr<const Image8> picture;
  /// The picture is what `render` draws, or the last that a frozen view gets.
  bool final = false;
  /// The picture is of an earlier scene or pose.
  bool stale = false;
  /// How the picture falls short, if it does.
  std::string note;
  std::string problem;
  FrameResult figures;
  std::optional<GpuBytes> bytes;
  Statistics statistics;
  std::vector<PassTime> passes;
  std::vector<Sample> history;
};

struct Output {
  std::vector<PaneResult> panes;
  /// The request's path, laid over its scene.
  std::shared_ptr<const Flight> flight;
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const PathSpec> path;
  /// Of the latest pictures.
  View view;
  std::optional<View> frozen;
  /// Empty until the device is open.
  std::optional<DeviceInfo> device;
  /// What stops every pane.
  std::string problem;

  const PaneResult* find(int id) const {
    const auto found = std::ranges::find(panes, id, &PaneResult::id);
    return found != panes.end() ? &*found : nullptr;
  }
};

}  // namespace forestlod::viewer
