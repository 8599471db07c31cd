#pragma once

#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/base/math.hpp"
#include "core/image/image.hpp"
#include "core/tree/level_budgets.hpp"
#include "core/tree/seasons.hpp"
#include "core/tree/timber.hpp"

// Tree space: metres, Y up, the origin on the ground at the foot of the trunk.

namespace forestlod {

struct Vertex {
  glm::vec3 position{0};
  glm::vec3 normal{0, 1, 0};
  glm::vec2 uv{0};
  /// Linear; multiplies the material's albedo. On wood, alpha is the crown's shade that it holds, which winter lifts.
  Rgba8 colour{255};
  uint32_t joint = 0;
};

/// Indexed triangles of one material. Both sides are drawn.
struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  uint32_t material = 0;
  /// Of expanded leaves, one a vertex: the vector to it from its leaf's position, then its leaf's order.
  std::vector<glm::vec4> stalks;
  /// Of grown wood, whose vertices are rings in order: each has one more vertex than sides. A ring of one side is
  /// across a flat strip, and a ring of none is the point that ends a tube.
  std::vector<uint8_t> ring_sides;

  size_t triangles() const { return indices.size() / 3; }
  static void fields(auto& self, auto& visit) {
    visit(self.vertices, self.indices, self.material, self.stalks, self.ring_sides);
  }
};

/// A material belongs to wood or to leaves, never to both.
enum class Tissue { wood, leaf };

struct Material {
  std::string name;
  /// Never empty: a plain colour is one texel.
  Texture albedo;
  Tissue tissue = Tissue::wood;
  /// Whether the albedo's alpha cuts holes.
  bool cutout = false;
  /// In tangent space, as in glTF: linear, with x along u and y up the picture. No mips means none.
  Texture normal;

  static void fields(auto& self, auto& visit) { visit(self.name, self.albedo, self.tissue, self.cutout, self.normal); }
};

/// A copy of a base leaf: scaled, then rotated, then moved. It flutters and shrinks about its position.
struct Leaf {
  glm::vec3 position{0};
  float scale = 1;
  glm::quat rotation{1, 0, 0, 0};
  uint32_t base = 0;
  uint32_t joint = 0;
  /// Linear; multiplies the base leaf's vertex colours.
  Rgba8 colour{255};
  /// Its place in the order of falling: an odd multiple of 1/512, which a byte and a half float both hold exactly.
  float order = 255.0F / 512;

  glm::vec3 place(glm::vec3 on_base_leaf) const { return position + rotation * (on_base_leaf * scale); }
};

/// Where a stem leaves its parent. Joint 0 is the foot of the trunk and its own parent; parents come first.
/// One with no length is rigid.
struct Joint {
  glm::vec3 position{0};
  uint32_t parent = 0;
  float length_m = 0;
  float radius_m = 0;
};

/// One tree at full detail: the only source from which techniques build their levels.
struct Prototype {
  std::string name;
  std::vector<Material> materials;
  /// At most one mesh a material.
  std::vector<Mesh> wood;
  std::vector<Mesh> base_leaves;
  std::vector<Leaf> leaves;
  std::vector<Joint> joints{Joint{}};
  Timber timber;
  /// The share of sunlight that passes through a leaf.
  float translucency = 0.35F;
  /// Stems at each level, trunk first. Empty unless the tree was grown.
  std::vector<uint32_t> stems;
  Seasons seasons;
  LevelBudgets lods;

  static void fields(auto& self, auto& visit) {
    visit(self.name, self.materials, self.wood, self.base_leaves, self.leaves, self.joints, self.timber,
          self.translucency, self.stems, self.seasons, self.lods);
  }
};

/// Whether it has leaves that turn and fall.
inline bool sheds(const Prototype& prototype) { return !prototype.seasons.evergreen && !prototype.leaves.empty(); }

struct TreeBounds {
  Box box;
  Sphere sphere;
  /// Of the leaves; the same as `box` when there are none.
  Box crown;

  float height_m() const { return box.high.y; }
};

TreeBounds measure_bounds(const Prototype& prototype);

size_t count_triangles(std::span<const Mesh> meshes);
/// Of the wood and of every leaf.
size_t count_triangles(const Prototype& prototype);

/// Of the base leaves and their copies.
size_t leaf_bytes(const Prototype& prototype);

/// `leaves` as plain triangles in tree space, a mesh for each material in use.
std::vector<Mesh> expand_leaves(const Prototype& prototype, std::span<const Leaf> leaves);

/// The wood, then all the leaves expanded.
std::vector<Mesh> expand_tree(const Prototype& prototype);
std::vector<Mesh> expand_tree(const Prototype& prototype, std::span<const Leaf> leaves);

}  // namespace forestlod
