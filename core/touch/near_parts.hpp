#pragma once

#include "core/scene/environment.hpp"
#include "core/touch/contacts.hpp"
#include "core/touch/moving_tree.hpp"
#include "core/touch/part_shapes.hpp"

namespace forestlod {

/// One tree at one moment.
struct TreeInWeather {
  const Stand& stand;
  const Tree& tree;
  const MovingTree& moving;
  glsl::Season season;
  glsl::Gust gust;
  /// The wind's pose of the stand. Empty in still air.
  std::span<const glsl::Bend> bends;
};

/// What turns a contact on a part back into a push on its tree.
struct PartSource {
  PartId id;
  /// How far the wind has moved it, in tree space.
  glm::vec3 blown{0};
};

struct NearParts {
  std::vector<PlacedPart> placed;
  std::vector<PartSource> sources;
};

/// Adds the stems and leaves that may touch one of `boxes`, which are in the world.
void add_near_parts(const TreeInWeather& shown, std::span<const Box> boxes, PartShapes& shapes, NearParts& parts);

inline bool touches(const Box& box, const Sphere& sphere) {
  const glm::vec3 apart = glm::clamp(sphere.centre, box.low, box.high) - sphere.centre;
  return glm::dot(apart, apart) <= sphere.radius * sphere.radius;
}

inline glm::vec3 to_tree(const Tree& tree, glm::vec3 world) {
  return turn_to_tree(tree, world - tree.position) / tree.scale;
}

}  // namespace forestlod
