#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/base/json.hpp"
#include "core/scene/bodies/body_spec.hpp"
#include "core/scene/land_spec.hpp"
#include "core/scene/planting_spec.hpp"
#include "core/scene/scene.hpp"
#include "core/tree/import/material_choices.hpp"
#include "core/tree/species/species.hpp"

namespace forestlod {

inline constexpr Range seed_range{0, 2'000'000'000};

/// One entry of a scene's `trees`.
struct TreeSpec {
  std::variant<std::filesystem::path, Species> source;
  int count = 1;
  Grade grade = Grade::game;
  int prototypes = 12;
  std::optional<float> height_m;
  std::optional<bool> evergreen;
  Planting planting;
  /// Of a model.
  MaterialChoices materials;
};

/// A scene as it was written: checked, but with nothing grown or imported yet.
struct SceneSpec {
  std::string name;
  int seed = 1;
  TerrainSpec terrain;
  TransformSpec transform;
  std::optional<Ecology> ecology;
  float canopy_texel_m = 2;
  bool leaves_only = false;
  Environment environment;
  std::vector<TreeSpec> trees;
  std::vector<BodySpec> bodies;
  /// Where it was written, for messages.
  std::string source = "scene";
  /// What reading its stem maps guessed or left out.
  std::vector<std::string> notes;
};

/// The plain settings of a scene, and of one entry.
Params scene_params(SceneSpec& scene);
Params tree_params(TreeSpec& tree);

/// `input` names a scene file, a model file, a stem map, a species file or a preset.
SceneSpec read_input(const JsonNode& input);

/// The same form as a scene file, with every default and each species written out.
Json scene_to_json(const SceneSpec& spec);

Json scene_schema();

}  // namespace forestlod
