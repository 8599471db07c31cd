#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/experiment/experiment.hpp"

// What the user has chosen to see, as plain values.

namespace forestlod::viewer {

inline constexpr size_t least_panes = 2;
inline constexpr size_t most_panes = 4;

/// A tick of the path, or a camera that has left it.
struct Pose {
  int tick = 0;
  std::optional<Camera> camera;
  /// With a camera: what the path had changed of the weather where it was left, as a keyframe holds it.
  std::string weather = "{}";

  bool operator==(const Pose&) const = default;
};

/// All that decides a pane's picture, but for the trees and the technique.
struct Framing {
  std::shared_ptr<const PathSpec> path = std::make_shared<PathSpec>();
  float duration_s = 8;
  Pose pose;
  Environment environment;
  AntiAliasing aa;
  glm::ivec2 size_px{640, 360};

  /// The path that the pose is on: a free camera's has one keyframe.
  PathSpec course() const;
  Flight flight(const Scene& scene) const;
  /// `at`, as a free camera that sees what it does on `flight`, which is this framing's path.
  Pose off_path(const Pose& at, const Flight& flight) const;
  /// With what a free camera has kept of the path's.
  Environment weather() const;
  /// Sets the keys of a JSON object, over any that were kept.
  void change_weather(const Json& changes);
  /// The pose's tick in that flight.
  int tick_in(const Flight& flight) const;
  bool operator==(const Framing&) const = default;
};

/// A technique with its settings, or the reference.
struct Subject {
  Subject() = default;
  Subject(const Variant& chosen, const Registry& registry);

  /// The technique, and the settings that are not its defaults.
  std::string title = "reference";
  /// Empty for the reference.
  std::optional<Variant> variant;
};

Subject subject_of(const TechniqueInfo& technique, const Registry& registry);

/// What a file or the command line asks for. What is empty stays as it was.
struct Opened {
  std::optional<SceneSpec> scene;
  std::optional<PathSpec> path;
  std::optional<float> duration_s;
  std::optional<AntiAliasing> aa;
  std::optional<glm::ivec2> size_px;
  std::vector<Subject> subjects;
  /// How far along the path to start, from 0 to 1.
  double along = 0;
  std::vector<std::string> notes;
};

/// An experiment's first scene and path, and its first techniques.
Opened open_experiment(const Experiment& experiment, const Registry& registry);
bool is_experiment_file(const std::filesystem::path& file);
/// `input` names an experiment, a camera path, or any INPUT.
Opened open_input(const std::string& input, const Registry& registry);

/// It measures the frame that the panes show: alone for a free camera, and among others on a path.
Experiment experiment_of(SceneSpec scene, const Scene& loaded, const Framing& framing,
                         const std::vector<Subject>& subjects, const Registry& registry, Experiment defaults);

}  // namespace forestlod::viewer
