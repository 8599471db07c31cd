#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/image/image.hpp"

namespace forestlod {

/// An Xvfb server of its own, with the viewer's window on it at the top left. Both end with this object.
class VirtualDisplay {
 public:
  /// Whether Xvfb and xdotool are installed.
  static bool available();

  /// `folder` takes the screen's file, the cache and the preferences, and commands run in it.
  explicit VirtualDisplay(std::filesystem::path folder);
  ~VirtualDisplay();
  VirtualDisplay(const VirtualDisplay&) = delete;
  VirtualDisplay& operator=(const VirtualDisplay&) = delete;

  /// Starts `forestlod view ARGUMENTS`, which are shell text.
  void start_viewer(const std::string& arguments) const;
  /// The same, and waits for its window.
  void open_viewer(const std::string& arguments) const;
  /// By its own key. Returns its exit status.
  int quit_viewer() const;
  /// Until its title says that it has no work left.
  bool wait_for_rest() const;

  /// Runs xdotool. $WINDOW is the viewer's.
  void xdotool(const std::string& arguments) const;
  void click(glm::ivec2 at) const;
  void drag(glm::ivec2 from, glm::ivec2 to) const;
  /// Answers the file dialog that `key` opens.
  void name_file(const std::string& key, const std::string& name) const;
  glm::ivec2 window_size() const;

  Image8 screen() const;
  std::vector<Rgba8> row(int y) const;
  /// Runs shell text with this display, and returns what it prints. `forestlod` is on the PATH.
  std::string shell(const std::string& script) const;

 private:
  std::vector<Rgba8> rows(int first, int count) const;

  std::filesystem::path folder_;
};

/// Where `picture` lies in `screen`, pixel for pixel.
std::optional<glm::ivec2> find_picture(const Image8& screen, const Image8& picture);

/// False if 40 seconds pass first.
bool eventually(const std::function<bool()>& holds);

}  // namespace forestlod
