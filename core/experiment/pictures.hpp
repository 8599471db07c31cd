#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/base/math.hpp"

// The pictures in a result folder.

namespace forestlod {

enum class Show { colour, lod, overdraw, error };
inline constexpr std::array<std::string_view, 4> show_names{"colour", "lod", "overdraw", "error"};

/// A tick whose pictures were kept, and the part of the frame in which the reference has trees.
struct Shot {
  int tick = 0;
  glm::ivec2 corner{0};
  glm::ivec2 size{0};
  /// If not, it is the whole frame.
  bool has_reference = true;
};

std::string picture_file(std::string_view stem, int tick, Show show = Show::colour);

}  // namespace forestlod
