#pragma once

#include <string_view>
#include <vector>

namespace forestlod {

/// Registers a text file that the CMake function `forestlod_embed` built into the executable.
struct EmbeddedFile {
  EmbeddedFile(std::string_view path, std::string_view text);
};

/// The text at a path such as "shaders/common/shading.glsl". Throws when there is none.
std::string_view embedded_text(std::string_view path);

/// Every embedded path that starts with `prefix`, sorted.
std::vector<std::string_view> embedded_paths(std::string_view prefix);

}  // namespace forestlod
