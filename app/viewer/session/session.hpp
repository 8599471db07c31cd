#pragma once

#include "app/viewer/session/background_job.hpp"
#include "app/viewer/session/draw_thread.hpp"

namespace forestlod::viewer {

struct Message {
  std::string text;
  bool is_error = false;
  /// If it is only a receipt, when it was given.
  std::optional<Stopwatch> fleeting;
};

struct Pane {
  int id = 0;
  Subject subject;
  /// The last that was built for it. It goes on drawing while the next is built.
  std::shared_ptr<const Built> built;
  /// Why `subject` was not built. It is tried again once this is cleared.
  std::string problem;
  /// It is then drawn only at rest.
  bool hidden = false;

  void choose(Subject chosen) {
    subject = std::move(chosen);
    problem.clear();
  }
};

/// The viewer without its window: what is chosen, and the threads that load, build and draw it.
class Session {
 public:
  explicit Session(Workshop workshop);

  /// Each replaces the last, if that is unfinished. Nothing changes unless its scene loads.
  void open(const std::string& input);
  void open(Opened opened);
  /// Loads `draft`, and keeps the camera and the weather.
  void regrow();
  /// Stops loading and building, and goes back to what is shown.
  void cancel();

  /// Neither waits. Between the two, the scene, the panes' builds and the output stay as they are.
  void take_finished();
  /// Starts the next job, and asks for pictures of what is chosen now.
  void ask();
  bool busy() const { return job() != nullptr || next_load_ || drawer_.busy() || drawer_.output() != output_; }

  bool is_opening() const { return opening_ && (next_load_ || (job_ && !building_)); }

  void add_pane(Subject subject);
  /// Of the pose. Empty until the path has been laid.
  std::optional<Camera> camera() const;
  /// Leaves the path, and keeps the weather that it had there. It needs `camera()`.
  void move_camera(const Camera& camera);
  /// So that it stays where it is when the path changes.
  void pin_frozen_pose();
  /// Null until the chosen path has been laid over this scene.
  const Flight* flight() const;
  Experiment experiment() const;

  const Registry& registry() const { return workshop_.registry; }
  /// Null until one has loaded.
  const std::shared_ptr<const Scene>& scene() const { return scene_; }
  const SceneSpec& spec() const { return spec_; }
  /// As it was opened, before any slider moved.
  const SceneSpec& opened_spec() const { return opened_spec_; }
  const Output& output() const { return *output_; }
  const BackgroundJob* job() const { return job_ ? &*job_ : nullptr; }

  std::vector<Pane> panes;
  Framing framing;
  Manner manner;
  /// If empty, the window sets `framing.size_px`.
  std::optional<glm::ivec2> fixed_size_px;
  /// What the sliders change.
  SceneSpec draft;
  /// Whether the trees differ from those that were last opened or saved.
  bool trees_unsaved = false;
  std::vector<Message> messages;

 private:
  struct Load {
    std::string title;
    std::function<Opened()> read;
    bool keeps_view = false;
  };

  /// What `cancel` returns to, from when a scene has loaded until its techniques are built.
  struct Shown {
    std::shared_ptr<const Scene> scene;
    SceneSpec spec;
    SceneSpec opened_spec;
    std::vector<Pane> panes;
    Framing framing;
    std::optional<Pose> frozen;
    std::optional<glm::ivec2> fixed_size_px;
  };

  void queue(Load load);
  void start(Load load);
  void start_build(const Pane& pane);
  void adopt(Opened opened, std::shared_ptr<const Scene> scene, bool keeps_view);
  void finish_job();
  void give_up(Pane& pane, const std::string& reason) const;
  bool is_built(const Pane& pane) const;

  Workshop workshop_;
  std::shared_ptr<const Scene> scene_;
  SceneSpec spec_;
  SceneSpec opened_spec_;
  int next_id_ = 1;
  DrawThread drawer_;
  std::shared_ptr<const Output> output_;
  std::optional<Shown> before_;
  std::optional<Load> next_load_;
  bool opening_ = false;
  /// What the job builds. Empty if it loads.
  std::optional<Variant> building_;
  std::optional<BackgroundJob> job_;
};

}  // namespace forestlod::viewer
