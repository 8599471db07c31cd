#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "core/image/image.hpp"

namespace forestlod {

enum class SheetFormat { png, pdf, svg };
inline constexpr std::array<std::string_view, 3> sheet_extensions{".png", ".pdf", ".svg"};

struct Rect {
  glm::dvec2 corner{0};
  glm::dvec2 size{0};
};

/// A white sheet for pictures and words. A unit is a pixel of a PNG, and a point of the others.
class Sheet {
 public:
  Sheet(SheetFormat format, glm::ivec2 size);
  ~Sheet();

  /// The pixels of `part` stay sharp squares when they are enlarged.
  void picture(const Image8& image, const Rect& part, const Rect& place);
  void fill(const Rect& place, Rgba8 colour);
  void outline(const Rect& place, Rgba8 colour, double width);
  /// Centred in `place`, and made smaller if it would not fit.
  void text(const std::string& words, const Rect& place, bool bold = false);

  /// The file's bytes. Nothing can be drawn afterwards.
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace forestlod
