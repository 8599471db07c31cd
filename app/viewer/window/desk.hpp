#pragma once

#include "app/viewer/session/transport.hpp"
#include "app/viewer/window/preferences.hpp"

namespace forestlod::viewer {

/// What all the panels work on.
struct Desk {
  Desk(Workshop workshop, const Preferences& remembered) : preferences(remembered), session(std::move(workshop)) {}

  Preferences preferences;
  Session session;
  Transport transport{session};

  /// The pane whose settings show, and that `flip` shows.
  size_t selected = 0;
  /// The scene's entry whose species shows.
  size_t entry = 0;
  /// Those that were recorded or opened, which stay on offer.
  std::vector<std::shared_ptr<const PathSpec>> own_paths;
  bool labels = true;
  bool magnifier = false;
  bool wind_blows = false;
  bool shows_keys = false;
  bool shows_atlases = false;
  /// Until when, on ImGui's clock, the panes count as moving.
  double moving_until_s = 0;

  Pane& pane() { return session.panes[selected]; }
  /// Null until it has been drawn.
  const PaneResult* result(size_t index) const { return session.output().find(session.panes[index].id); }

  /// The picture is changing, and probably will again.
  void stir();
  void set_steering(Steering steering);
  void toggle_freeze();
  /// It adds the ball to the scene if need be.
  void toggle_ball();
  void keep_selection_valid();
  void cancel();
  void confirm_saved(const std::filesystem::path& file);
};

}  // namespace forestlod::viewer
