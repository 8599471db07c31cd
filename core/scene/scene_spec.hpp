#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/base/json.hpp"
#include "core/scene/scene.hpp"
#include "core/tree/species/species.hpp"

namespace forestlod {

inline constexpr Range tree_count_range{1, 2'000'000};
inline constexpr Range tree_height_range_m{0.05, 150};
inline constexpr Range seed_range{0, 2'000'000'000};

/// One entry of a scene's `trees`.
struct TreeSpec {
  std::variant<std::filesystem::path, Species> source;
  int count = 1;
  Grade grade = Grade::game;
  int prototypes = 12;
  std::optional<float> height_m;
};

/// A scene as it was written: checked, but with nothing grown or imported yet.
struct SceneSpec {
  std::string name;
  int seed = 1;
  std::optional<float> size_m;
  Environment environment;
  std::vector<TreeSpec> trees;
};

/// `input` names a scene file, a model file, a species file or a preset.
SceneSpec read_input(const JsonNode& input);

/// The same form as a scene file, with every default and each species written out.
Json scene_to_json(const SceneSpec& spec);

Json scene_schema();

}  // namespace forestlod
