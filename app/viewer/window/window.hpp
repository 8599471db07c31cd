#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/viewer/window/imgui.hpp"
#include "app/viewer/window/preferences.hpp"
#include "core/base/stopwatch.hpp"

struct GLFWwindow;

namespace forestlod::viewer {

/// The system's window, with Dear ImGui and ImPlot running in it.
class Window {
 public:
  /// With no display, it throws a message that names `render`.
  explicit Window(const Preferences& preferences);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Ends the wait of `begin_frame`, from any thread.
  static void wake();

  /// Waits for input, or at most `patience_s`. False after `close`.
  bool begin_frame(double patience_s);
  /// Returns the window's pixels if they are wanted.
  Image8 end_frame(bool reads_back);

  void set_title(const std::string& title);
  void close();
  /// Whether the user has asked the system to close it.
  bool take_close_request();
  void hide();
  std::vector<std::string> take_dropped_files() { return std::exchange(dropped_, {}); }
  void note_size(Preferences& preferences) const;

 private:
  void follow_scale();

  GLFWwindow* window_ = nullptr;
  std::string title_;
  float scale_ = 0;
  bool closed_ = false;
  /// Dear ImGui takes a few frames to show all that an event has changed.
  int frames_owed_ = 3;
  Stopwatch frame_watch_;
  std::vector<std::string> dropped_;
};

/// An image in the window's own context.
class WindowImage {
 public:
  WindowImage();
  ~WindowImage();
  WindowImage(const WindowImage&) = delete;
  WindowImage& operator=(const WindowImage&) = delete;

  /// Uploads it unless it is the one that is held.
  ImTextureID of(const std::shared_ptr<const Image8>& image);

 private:
  unsigned name_ = 0;
  std::shared_ptr<const Image8> held_;
};

}  // namespace forestlod::viewer
