#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/render/anti_aliasing.hpp"
#include "core/scene/scene_spec.hpp"

// An experiment's own `sweep`: over its scenes' values, their species' values, the image size and the anti-aliasing.

namespace forestlod {

inline constexpr Range image_side_range_px{16, 8192};
inline constexpr size_t max_setups = 1000;

struct SweptValue {
  std::string key;
  /// As JSON.
  std::string value;

  /// "trees=100" or "size=640x360".
  std::string label() const;
  bool operator==(const SweptValue&) const = default;
  static void fields(auto& self, auto& visit) { visit(self.key, self.value); }
};

/// What all the techniques of a comparison are given, but for the path.
struct Setup {
  SceneSpec scene;
  glm::ivec2 size_px{0};
  AntiAliasing aa;
  std::vector<SweptValue> swept;

  /// The scene's, then each swept value.
  std::string name() const;
};

/// `base` with each combination of the lists in the object `sweep`. The last key changes fastest.
std::vector<Setup> sweep_setups(const Setup& base, const JsonNode& sweep);

glm::ivec2 read_size(const JsonNode& node);

/// Reads `aa` and `alpha_to_coverage`, where they are given.
AntiAliasing read_anti_aliasing(const std::optional<JsonNode>& method,
                                const std::optional<JsonNode>& alpha_to_coverage);

}  // namespace forestlod
