#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/render/pass_setup.hpp"
#include "core/render/renderer.hpp"
#include "core/tree/prototype.hpp"

namespace forestlod {

/// Each is a name, or a name, a space and a value.
using Defines = std::vector<std::string>;

/// The embedded files in order as one GLSL 4.6 shader, with each `#include` resolved once.
std::string shader_text(const std::vector<std::string_view>& paths, const Defines& defines = {});

/// `defines`, and WIND, SEASONS, SHADOWS, NORMAL_MAPS and CANOPY for the features that are on.
Defines with_features(Defines defines, Features features);

/// `defines`, and all that a shader which covers samples must know of `pass`.
Defines for_samples(Defines defines, const PassSetup& pass);

/// What the vertex stage is fed.
enum class VertexInput {
  none,
  /// PackedVertex in buffer 0.
  mesh,
  /// Also Tree, one an instance, in buffer 1.
  mesh_and_trees,
  /// Also the mesh's stalks in buffer 2, where wind or seasons need them.
  leaves_and_trees,
};

/// A technique's half of a raster program. The harness adds the fragment main.
struct ProgramSpec {
  /// A `.vert` file or, on Vulkan, a `.mesh` file.
  std::string_view geometry;
  /// A file that defines `Surface surface()`, or a `.frag` file with a main of its own.
  std::string_view surface;
  VertexInput input = VertexInput::mesh_and_trees;
  Defines defines;

  VertexInput input_with(Features features) const;
  std::string geometry_text(const PassSetup& pass) const;
  std::string fragment_text(const PassSetup& pass) const;

  auto operator<=>(const ProgramSpec&) const = default;
};

/// Draws a mesh with its source material, from an instance table.
ProgramSpec material_program(const Material& material);

/// For binding::normal beside `material_program`. It has no mips where it would not be read.
const Texture& normal_map_of(const Material& material, Features features);

inline bool surveys(Capture capture) { return capture != Capture::none && capture != Capture::picture; }

}  // namespace forestlod
