#include "core/scene/path_shapes.hpp"

#include <algorithm>

#include "core/scene/closeup.hpp"

namespace forestlod {
namespace {

constexpr float last_dolly_height_px = 16;
/// On uneven ground, in tree sizes: the widest orbit and the longest flyover. Past it trees are specks, or rush by.
constexpr float widest_course = 30;

/// Round the trunk's axis, from its foot.
Box box_of(const Stand& stand, const Tree& tree) {
  const glm::vec3 reach = glm::max(-stand.bounds.box.low, stand.bounds.box.high) * tree.scale;
  const float radius_m = std::max(reach.x, reach.z);
  return {tree.position - glm::vec3(radius_m, 0, radius_m),
          tree.position + glm::vec3(radius_m, stand.bounds.height_m() * tree.scale, radius_m)};
}

/// Of the trees that `counts`, the one that is most toward +Z and the middle. Null if there is none.
PlantedTree front_tree_of(const Scene& scene, auto counts) {
  const float middle_x = scene.terrain.transform().to_world({0, 0}, 0).x;
  float best_frontage = std::numeric_limits<float>::lowest();
  PlantedTree front;
  for (const Stand& stand : scene.stands) {
    for (const Tree& tree : stand.trees) {
      const float frontage = tree.position.z - std::abs(tree.position.x - middle_x) / 2;
      if (frontage <= best_frontage || !counts(stand, tree)) continue;
      front = {&stand, &tree};
      best_frontage = frontage;
    }
  }
  return front;
}

/// Whether a tree is neither a shrub nor a stray: it is tall, and crowns stand behind it on both sides.
bool fronts_a_wood(const Box& tree, const Canopy& canopy, float tallest_m) {
  const auto wooded = [&](int side) {
    float cover = 0;
    for (int back = 1; back <= 4; ++back)
      cover += canopy.at(tree.centre() + glm::vec3(side, 0, -back) * 0.6F * tallest_m).x / 4;
    return cover > 0.35F;
  };
  return tree.size().y >= tallest_m / 2 && wooded(0) && wooded(-1) && wooded(1);
}

/// What the shapes fit themselves to. They all approach from +Z.
struct Layout {
  explicit Layout(const Scene& scene) : terrain(scene.terrain) {
    for (const Stand& stand : scene.stands) {
      for (const Tree& tree : stand.trees) {
        forest.add(box_of(stand, tree));
        tallest_m = std::max(tallest_m, stand.bounds.height_m() * tree.scale);
      }
    }
    if (!terrain.level()) {
      front = front_tree_of(scene, [&](const Stand& stand, const Tree& tree) {
        return fronts_a_wood(box_of(stand, tree), scene.canopy, tallest_m);
      });
    }
    has_wood = front.tree != nullptr;
    if (!has_wood) front = front_tree_of(scene, [](const Stand& /*stand*/, const Tree& /*tree*/) { return true; });
    if (front.tree != nullptr) front_tree = box_of(*front.stand, *front.tree);
  }

  /// Of the tallest tree, or half the front tree's width if that is more.
  float tree_size_m() const { return std::max(tallest_m, front_tree.size().x / 2); }

  float limited(float length_m) const {
    return terrain.level() ? length_m : std::min(length_m, widest_course * tree_size_m());
  }

  /// The middle of the crowns over a point. The ground is averaged, so that its facets do not jolt the camera.
  glm::vec3 crowns_over(glm::vec2 xz) const {
    float ground_m = 0;
    for (int sample = 0; sample < 25; ++sample) {
      ground_m += terrain.height_at(xz + (glm::vec2(sample % 5, sample / 5) - 2.0F) * tree_size_m() / 2.0F) / 25;
    }
    return {xz.x, ground_m + tallest_m / 2, xz.y};
  }

  /// Raises the eye until its line of sight clears the ground, by `clearance_m` at the eye and by less toward the
  /// target.
  Camera lifted(Camera camera, float clearance_m) const {
    if (terrain.level()) return camera;
    constexpr int steps = 96;
    for (int step = steps / 16; step <= steps; ++step) {
      const float along = static_cast<float>(step) / steps;
      const float ground_m = terrain.height_at(seen_from_above(glm::mix(camera.target, camera.eye, along)));
      camera.eye.y = std::max(camera.eye.y, camera.target.y + (ground_m - camera.target.y) / along + clearance_m);
    }
    return camera;
  }

  const Terrain& terrain;
  float tallest_m = 0;
  Box forest;
  PlantedTree front;
  Box front_tree;
  /// The ground is uneven, and a wood stands behind the front tree.
  bool has_wood = false;
};

glm::vec3 direction(float azimuth_rad, float elevation_deg) {
  const float level = std::cos(glm::radians(elevation_deg));
  return {std::sin(azimuth_rad) * level, std::sin(glm::radians(elevation_deg)), std::cos(azimuth_rad) * level};
}

/// How far away an upright cylinder in `box` fills the frame.
float filling_distance_m(const Box& box, glm::ivec2 size_px) {
  const glm::vec3 size = box.size();
  const float fit = std::max(size.y / static_cast<float>(size_px.y), size.x / static_cast<float>(size_px.x));
  return fit * Camera().focal_px(size_px.y) + size.z / 5;
}

Course dolly(const Layout& layout, glm::ivec2 size_px) {
  const Box tree = layout.front_tree;
  const float near_m = filling_distance_m(tree, size_px);
  const float far_m = std::max(near_m, tree.size().y * Camera().focal_px(size_px.y) / last_dolly_height_px);
  return [=](float along) {
    const float distance_m = near_m * std::pow(far_m / near_m, along);
    return layout.lifted({tree.centre() + direction(0, 12 * along) * distance_m, tree.centre()}, tree.size().y / 4);
  };
}

Course closeup(const Layout& layout, const Scene& scene, glm::ivec2 size_px) {
  const auto has_leaves = [](const Stand& stand, const Tree& /*tree*/) { return !stand.prototype.leaves.empty(); };
  PlantedTree front = layout.front;
  if (!has_leaves(*front.stand, *front.tree)) front = front_tree_of(scene, has_leaves);
  if (front.tree == nullptr) front = layout.front;
  const Box tree = box_of(*front.stand, *front.tree);
  const float first_m = filling_distance_m(tree, size_px);
  const Subject subject = find_subject(scene, front);
  const Camera last = camera_on(subject, size_px);
  const float last_m = glm::distance(last.eye, last.target);
  return [=, last_toward_eye = subject.toward_eye](float along) {
    const float distance_m = first_m * std::pow(last_m / first_m, along);
    const float zoom = std::pow(last.focal_px(1) / Camera().focal_px(1), along);
    // It shrinks faster than the frame does, so the leaf drifts to the middle and never leaves the picture.
    const float left = (1 - along) * distance_m / first_m / zoom;
    const glm::vec3 target = glm::mix(last.target, tree.centre(), left);
    glm::vec3 eye = target + glm::normalize(glm::mix({0, 0, 1}, last_toward_eye, along)) * distance_m;
    const float clearance_m = left * tree.size().y / 4;
    eye.y = std::max(eye.y, layout.terrain.height_at(seen_from_above(eye)) + clearance_m);
    const float fov_deg = 2 * glm::degrees(std::atan(0.5F / (Camera().focal_px(1) * zoom)));
    return layout.lifted({eye, target, fov_deg}, clearance_m);
  };
}

Course orbit(const Layout& layout, glm::ivec2 size_px) {
  const glm::vec3 centre = layout.crowns_over(seen_from_above(layout.forest.centre()));
  const float radius_m = layout.limited(1.15F * filling_distance_m(layout.forest, size_px));
  // A whole turn would measure its first view twice.
  return [=](float along) {
    return layout.lifted({centre + direction(glm::radians(330 * along), 20) * radius_m, centre},
                         1.5F * layout.tallest_m);
  };
}

/// The x near `middle_x` at which a walk between two z keeps farthest from the trunks.
float clearest_lane(const Scene& scene, float middle_x, float size_m, float from_z, float to_z) {
  const auto gap = [&](const Tree& tree, float x) {
    return glm::distance(seen_from_above(tree.position), {x, std::clamp(tree.position.z, to_z, from_z)});
  };
  // No trunk that is this much farther from the middle than the nearest can be the nearest to any lane.
  float nearest_m = std::numeric_limits<float>::max();
  std::vector<Tree> beside;
  for (const Stand& stand : scene.stands) {
    for (const Tree& tree : stand.trees) {
      nearest_m = std::min(nearest_m, gap(tree, middle_x));
      if (gap(tree, middle_x) <= nearest_m + size_m) beside.push_back(tree);
    }
  }
  float best_x = 0;
  float best_clearance = -1;
  for (int lane = -8; lane <= 8; ++lane) {
    const float x = middle_x + static_cast<float>(lane) * size_m / 32;
    float clearance = std::numeric_limits<float>::max();
    for (const Tree& tree : beside) clearance = std::min(clearance, gap(tree, x));
    if (clearance > best_clearance) best_x = x;
    best_clearance = std::max(best_clearance, clearance);
  }
  return best_x;
}

Course walk(const Layout& layout, const Scene& scene) {
  const float size_m = layout.tree_size_m();
  const float from_z = layout.front_tree.centre().z + 1.8F * size_m;
  const float short_of_middle_z = std::min(layout.forest.centre().z + 0.7F * size_m, from_z - size_m);
  const float to_z = layout.has_wood ? from_z - 3 * size_m : std::max(from_z - 3 * size_m, short_of_middle_z);
  // A wood on hills may have a clearing at the middle of its front.
  const float middle_x = (layout.terrain.level() ? layout.forest : layout.front_tree).centre().x;
  const float x = clearest_lane(scene, middle_x, size_m, from_z, to_z);
  const float eye_height_m = std::min(1.7F, 0.6F * size_m);
  return [=](float along) {
    const float z = glm::mix(from_z, to_z, along);
    const float ahead_m = layout.crowns_over({x, z - 1.5F * size_m}).y - layout.tallest_m / 2;
    Camera camera{{x, layout.terrain.height_at({x, z}) + eye_height_m, z},
                  {x, ahead_m + 0.4F * size_m, z - 1.5F * size_m}};
    // A walker looks over a bank, not at it.
    constexpr int steps = 48;
    for (int step = 1; step <= steps; ++step) {
      const float share = static_cast<float>(step) / steps;
      const float ground_m = layout.terrain.height_at({x, glm::mix(z, camera.target.z, share)});
      camera.target.y = std::max(camera.target.y, camera.eye.y + (ground_m - camera.eye.y) / share);
    }
    return camera;
  };
}

Course flyover(const Layout& layout) {
  const float size_m = layout.tree_size_m();
  const glm::vec3 to = layout.forest.centre();
  const float front_z = layout.front_tree.centre().z;
  const glm::vec3 from{to.x, to.y, std::min(front_z, to.z + layout.limited(std::numeric_limits<float>::max()))};
  return [=](float along) {
    const glm::vec3 target = layout.crowns_over(seen_from_above(glm::mix(from, to, along)));
    return layout.lifted({target + glm::vec3(0, 1.3F, glm::mix(5.0F, 2.5F, along)) * size_m, target}, 1.5F * size_m);
  };
}

}  // namespace

Course fit_shape(PathShape shape, const Scene& scene, glm::ivec2 size_px) {
  const Layout layout(scene);
  if (shape == PathShape::dolly) return dolly(layout, size_px);
  if (shape == PathShape::closeup) return closeup(layout, scene, size_px);
  if (shape == PathShape::orbit) return orbit(layout, size_px);
  return shape == PathShape::walk ? walk(layout, scene) : flyover(layout);
}

}  // namespace forestlod
