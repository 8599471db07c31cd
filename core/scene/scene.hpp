#pragma once

#include <string>
#include <vector>

#include "core/base/digest.hpp"
#include "core/base/glsl.hpp"
#include "core/tree/prototype.hpp"

namespace forestlod {

/// A prototype, and the trees that are copies of it.
struct Stand {
  Stand() = default;
  explicit Stand(Prototype source);

  /// In the world.
  Sphere sphere_of(const Tree& tree) const {
    return {deform(tree, 0, bounds.sphere.centre), bounds.sphere.radius * tree.scale};
  }
  glsl::Crown crown() const;

  Prototype prototype;
  /// Of the prototype: the cache key for all that is built from it.
  Digest digest;
  TreeBounds bounds;
  std::vector<Tree> trees;

  static void fields(auto& self, auto& visit) { visit(self.prototype, self.digest, self.bounds, self.trees); }
};

struct Environment {
  /// Clockwise from -Z, seen from above.
  float sun_azimuth_deg = 115;
  float sun_elevation_deg = 40;

  glsl::Light light() const;
};

struct Scene {
  std::string name;
  /// None is empty.
  std::vector<Stand> stands;
  Environment environment;

  size_t tree_count() const;
  /// Of every tree at full detail.
  size_t triangle_count() const;
  /// Of all that can be seen; the name is left out.
  Digest digest() const;

  static void fields(auto& self, auto& visit) { visit(self.name, self.stands, self.environment); }
};

/// A tree at its prototype's own size and colour.
Tree upright_tree(glm::vec3 position, float yaw_rad = 0);

}  // namespace forestlod
