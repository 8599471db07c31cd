#pragma once

#include <vector>

#include "core/scene/camera.hpp"
#include "core/scene/scene.hpp"

namespace forestlod {

struct PlantedTree {
  const Stand* stand = nullptr;
  const Tree* tree = nullptr;
};

/// What a close-up ends on, in the world and in still air.
struct Subject {
  /// Its vertices, which must fit the frame.
  std::vector<glm::vec3> points;
  /// A unit vector.
  glm::vec3 toward_eye{0, 0, 1};
};

/// An outer leaf of `front`, about face on from the +Z side, with the fewest leaves before it and then behind it.
/// The wood is not consulted, so `leaves_only` does not change the choice. A tree with no leaves gives its foremost
/// tip.
Subject find_subject(const Scene& scene, PlantedTree front);

/// Has the subject fill the frame through a long lens, which shows little of what is behind it.
Camera camera_on(const Subject& subject, glm::ivec2 size_px);

}  // namespace forestlod
