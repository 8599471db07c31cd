#pragma once

#include "core/base/rigid.hpp"
#include "core/scene/bodies/body_spec.hpp"
#include "core/scene/terrain.hpp"

namespace forestlod {

struct Body {
  /// A waypoint, with how far the body has walked to it, and the way that it faces from there on.
  struct Stop {
    Waypoint at;
    float walked_m = 0;
    float heading_rad = 0;
  };

  BodyShape shape = BodyShape::figure;
  float height_m = 0;
  uint32_t first_limb = 0;
  /// It stands on the origin. A vertex's joint is its limb, among those of all the bodies.
  Mesh mesh;
  std::vector<Stop> stops;

  static void fields(auto& self, auto& visit) {
    visit(self.shape, self.height_m, self.first_limb, self.mesh, self.stops);
  }
};

/// What moves through a scene and pushes its trees. Each is made of rigid limbs.
struct Bodies {
  bool empty() const { return all.empty(); }
  /// Takes each limb from the mesh to the world. A body with no path is far under the ground.
  std::vector<Rigid> limbs_at(double time_s, const Terrain& terrain) const;
  /// All the bodies' meshes as one, and the same in the world.
  Mesh joined() const;
  Mesh posed(std::span<const Rigid> limbs) const;
  /// The first that has no path, or null.
  const Body* steered() const;

  std::vector<Body> all;
  uint32_t limb_count = 0;

  static void fields(auto& self, auto& visit) { visit(self.all, self.limb_count); }
};

/// Adds to `notes` what it guessed or left out of a model.
Bodies make_bodies(std::span<const BodySpec> specs, std::vector<std::string>& notes);

}  // namespace forestlod
