#pragma once

#include "core/base/rigid.hpp"
#include "core/touch/probes.hpp"
#include "core/trace/embree.hpp"

namespace forestlod {

/// Leaves are held this far off a body, since its rays miss their edges.
inline constexpr float skin_m = 0.025F;
/// Rays end this far outside it, so that what springs back is met before it arrives.
inline constexpr float feeling_m = 0.055F;

/// A stem's wood or a leaf, where it is now.
struct PlacedPart {
  RTCScene shape = nullptr;
  glm::mat4x3 world_from_shape;
  glm::vec3 pivot{0};
  /// It has a contact for each stretch of this length from its pivot, up to `contacts_a_part`.
  float stretch_m = 0;
};

inline constexpr uint32_t contacts_a_part = 6;

/// The point of a stretch that is deepest in a body, or nearest to it.
struct Contact {
  uint32_t part = 0;
  glm::vec3 point{0};
  /// Out of the body.
  glm::vec3 normal{0};
  /// Negative inside.
  float gap_m = 0;
};

/// A limb at the start of a step and at its end.
struct LimbMove {
  Rigid from;
  Rigid to;
};

/// The upper level of the BVH, over the parts that are near a body.
class ContactFinder {
 public:
  explicit ContactFinder(RTCDevice device) : device_(device) {}

  void refit(std::vector<PlacedPart> parts);
  /// Casts every probe's ray, which also covers the way that it has come. In the order of the parts, whatever the
  /// threads do.
  std::vector<Contact> cast(std::span<const ProbePatch> patches, std::span<const LimbMove> limbs) const;

 private:
  RTCDevice device_;
  std::vector<PlacedPart> parts_;
  SceneHandle scene_;
};

}  // namespace forestlod
