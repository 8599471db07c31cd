#pragma once

#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <vector>

#include "core/base/math.hpp"

namespace forestlod {

struct Species;

/// A place on a stem's axis. The frame's z is the heading from here on; stems curve about its x.
struct StemPoint {
  glm::vec3 position{0};
  glm::quat frame{1, 0, 0, 0};
  /// Multiplies the radius; under 1 beyond a fork.
  float girth = 1;
};

/// The share of its radius that a stem of this taper loses along its length, leaving rounded ends and bulges aside.
inline float cone_taper(float taper) { return taper < 1 ? taper : glm::max(2 - taper, 0.0F); }

/// A chain of equally long segments. A stem and the forks that split from it are a *family*: they share a radius
/// profile and, until they are pruned, a length. Offsets along any of them count from the family's foot.
struct Stem {
  /// The stem that this one branches or splits from, and the offset on it. The trunk is its own parent.
  uint32_t parent = 0;
  float parent_offset_m = 0;
  uint32_t level = 0;
  /// Where this stem starts: 0 unless it is a fork.
  float start_m = 0;
  float length_m = 0;
  float radius_m = 0;
  float taper = 1;
  float flare = 0;
  int lobes = 0;
  float lobe_depth = 0;
  bool is_root = false;
  /// The ends of its segments, from `start_m` to `length_m`.
  std::vector<StemPoint> points;

  float segment_m() const { return (length_m - start_m) / static_cast<float>(points.size() - 1); }
  StemPoint point_at(float offset_m) const;
  float radius_at(float offset_m) const;
};

/// A leaf runs along its frame's z from its position, and faces y.
struct LeafSite {
  glm::vec3 position{0};
  glm::quat frame{1, 0, 0, 0};
  float length_m = 0;
  uint32_t stem = 0;
  float offset_m = 0;
  /// Random bits, from which the mesher takes the leaf's curl and colour.
  uint32_t variation = 0;
};

/// All that is random in a tree. Parents come before their children, and a family's leaves lie together.
struct Skeleton {
  std::vector<Stem> stems;
  std::vector<LeafSite> leaves;

  /// Trunk first, forks included.
  std::vector<uint32_t> stems_per_level() const;
};

/// Runs the species' recipe. One seed gives the same bytes with any compiler and machine.
Skeleton grow_skeleton(const Species& species, uint64_t seed);

}  // namespace forestlod
