#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/gl/drawer.hpp"
#include "core/scene/scene.hpp"

// Draws any chain of levels for each stand: culling, level choice, fades and the depth pre-pass.
// What a chain points to need only last through `make_instanced_drawer`.

namespace forestlod::gl {

struct PartTexture {
  uint32_t binding;
  const Texture* texture;
  /// If set, it is uploaded only for views that have this feature.
  bool Features::* needed_by = nullptr;
};

/// One mesh of a level, drawn once for each tree.
struct LevelPart {
  /// Its vertices' alpha is set to the level's place in the chain. An empty mesh is skipped.
  const Mesh* mesh = nullptr;
  /// Takes VertexInput::mesh_and_trees and the blocks of deform.glsl. Fading trees get it with FADES defined.
  ProgramSpec program;
  std::vector<PartTexture> textures;
  /// Optional. At binding::first_storage, as a storage block.
  std::span<const std::byte> block;
  /// If set, gl_Position must be invariant.
  bool in_depth_prepass = false;
  bool casts_shadows = true;
  /// If set, only this many of the mesh's first triangles are drawn. Such parts that have one mesh must differ in
  /// nothing else: they share one upload, which has the place of the first.
  std::optional<size_t> first_triangles;
};

struct Level {
  /// What statistics call it.
  std::string name;
  std::vector<LevelPart> parts;
  /// It ends when a metre of the prototype, at the tree's centre, covers fewer pixels than this. No level's is above
  /// that of the one before. The last level's is ignored.
  float ends_px_per_m = 0;
};

struct LevelChain {
  /// Finest first; from 1 to `max_levels`.
  std::vector<Level> levels;
  /// See LevelRule.
  float most_px_at_1m = std::numeric_limits<float>::max();
};

/// Parts for meshes that keep `prototype`'s materials. Leaves and cut-outs take part in the pre-pass; bark, which has
/// few layers, is drawn once against their depth.
std::vector<LevelPart> material_parts(const Prototype& prototype, std::span<const Mesh> meshes);

enum class Culling { cpu, gpu };

struct InstancedSettings {
  Culling culling = Culling::cpu;
  float cell_size_m = 64;
  float hysteresis = 0.05F;
  float fade_time_s = 0.6F;
  bool depth_prepass = false;

  /// `own`, then these.
  Params after(Params own);
};

/// `chains` has one for each of the scene's stands.
std::unique_ptr<Drawer> make_instanced_drawer(Factory& factory, const Scene& scene, std::span<const LevelChain> chains,
                                              const InstancedSettings& settings);

}  // namespace forestlod::gl
