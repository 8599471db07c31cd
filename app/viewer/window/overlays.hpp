#pragma once

#include "app/viewer/session/request.hpp"
#include "app/viewer/window/imgui.hpp"

// What is written over and beside the pictures.

namespace forestlod::viewer {

/// A part of the window.
struct Area {
  glm::vec2 corner{0};
  glm::vec2 size{0};

  glm::vec2 end() const { return corner + size; }
  bool holds(glm::vec2 point) const {
    return glm::all(glm::greaterThanEqual(point, corner)) && glm::all(glm::lessThan(point, end()));
  }
};

/// Lines of text on dark plates, stacked from one corner of an area and wrapped to its width.
class Captions {
 public:
  /// Each of `anchor` is 0 or 1.
  Captions(const Area& area, glm::vec2 anchor);
  void add(const std::string& words, ImU32 colour);
  /// As many to a line as fit. Wrapping would break a number at its point.
  void add_packed(const std::vector<std::string>& items, ImU32 colour);

 private:
  glm::vec2 anchor_;
  glm::vec2 at_;
  float width_;
};

/// "12.5 ms", "1.23 M triangles" and so on, for those that were measured.
std::vector<std::string> main_figures(const FrameResult& figures);

/// One row, which says what the colours of this view mean.
void draw_legend(Show show);

/// The edges of what `frozen` saw, as `view` sees them in `picture`.
void draw_frustum(const View& frozen, const View& view, const Area& picture);

}  // namespace forestlod::viewer
