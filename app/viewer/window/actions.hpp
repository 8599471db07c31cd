#pragma once

#include "app/viewer/window/desk.hpp"
#include "app/viewer/window/file_dialog.hpp"
#include "app/viewer/window/window.hpp"

namespace forestlod::viewer {

/// Everything that a menu or a key does. One list makes the menus, the keys and the page that names them.
class Actions {
 public:
  Actions(Desk& desk, Window& window);
  Actions(const Actions&) = delete;
  Actions& operator=(const Actions&) = delete;

  /// Each asks first if it would lose work.
  void open(const std::string& input);
  void quit();

  void draw_menus();
  /// Also draws the file dialog and the list of keys.
  void take_keys();

  /// Whether this frame's pixels must go to `save_screenshot`. It waits until the dialog has gone.
  bool wants_screenshot();
  void save_screenshot(const Image8& pixels);
  bool has_work() const { return !screenshot_.empty(); }

 private:
  struct Action {
    std::string_view menu;
    std::string name;
    ImGuiKeyChord key = ImGuiKey_None;
    std::function<void()> run;
    /// If it is a switch.
    std::function<bool()> is_on;
    bool needs_scene = true;
  };

  void add_file_actions();
  void add_view_actions();
  void add_camera_actions();
  void add_switch(std::string name, ImGuiKeyChord key, bool& on);
  void save(const std::string& what, std::string name, std::string bytes, std::function<void()> then = [] {});
  void run(const Action& action);
  void draw_keys();
  void draw_warning();

  Desk& desk_;
  Window& window_;
  std::vector<Action> actions_;
  FileDialog dialog_;
  /// What would be lost, and what would lose it.
  std::string at_risk_;
  std::function<void()> risky_;
  std::filesystem::path screenshot_;
  int frames_to_screenshot_ = 0;
};

}  // namespace forestlod::viewer
