#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <optional>

#include "core/scene/scene.hpp"
#include "core/scene/stir.hpp"
#include "core/tree/surface_point.hpp"

namespace forestlod {

struct Hit {
  /// Both null for the ground and for a body.
  const Stand* stand = nullptr;
  const Tree* tree = nullptr;
  /// On the prototype's mesh in still air, or on the ground's.
  SurfacePoint point;
  /// In the world, where the wind has it.
  glm::vec3 position;
  /// How a push has turned the surface, in tree space.
  glm::quat turn{1, 0, 0, 0};
  bool on_body = false;
};

/// Rays from one eye are traced together; they are fastest when they are close.
inline constexpr size_t packet_size = 16;
using PacketMask = std::bitset<packet_size>;

enum class Casters { all, ground };

/// Every tree at full detail, and the ground, in Embree. Cut-out materials are tested at their finest mip.
class TracedScene {
 public:
  /// `scene` must outlive it. In still air trees share their prototype's triangles; in wind, or
  /// once pushed, each has its own. Bodies count as ground for `Casters`.
  TracedScene(const Scene& scene, const Environment& environment, double time_s, const Stir* stir);
  ~TracedScene();

  /// Whether the trees have the same shape at that moment.
  bool holds(const Environment& environment, double time_s, const Stir* stir) const;

  /// The first hit along each direction past `near` times its length. Safe to call from many threads.
  std::array<std::optional<Hit>, packet_size> trace(glm::vec3 origin,
                                                    const std::array<glm::vec3, packet_size>& directions,
                                                    float near) const;
  /// Those of the `active` rays that meet one of `casters`. Safe to call from many threads.
  PacketMask occluded(const std::array<glm::vec3, packet_size>& origins, glm::vec3 direction, PacketMask active,
                      Casters casters) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace forestlod
