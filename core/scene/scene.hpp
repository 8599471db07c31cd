#pragma once

#include <string>
#include <vector>

#include "core/scene/bodies/bodies.hpp"
#include "core/scene/canopy.hpp"
#include "core/scene/environment.hpp"
#include "core/scene/stand.hpp"
#include "core/scene/terrain.hpp"

namespace forestlod {

struct Scene {
  std::string name;
  /// None is empty.
  std::vector<Stand> stands;
  /// What a camera path starts from. Renderers take the environment from each View.
  Environment environment;
  Terrain terrain{Transform()};
  Canopy canopy;
  /// Where there are any, each stand has its hinges, and each tree a pose number of its own.
  Bodies bodies;

  size_t tree_count() const;
  /// Of every tree at full detail.
  size_t triangle_count() const;
  /// Of all that can be seen; the name is left out.
  Digest digest() const;

  static void fields(auto& self, auto& visit) {
    visit(self.name, self.stands, self.environment, self.terrain, self.canopy, self.bodies);
  }
};

}  // namespace forestlod
