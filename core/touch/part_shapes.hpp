#pragma once

#include "core/trace/embree.hpp"

namespace forestlod {

/// The lower level of the BVH: each stem's wood and each base leaf of one prototype, built when first asked for.
class PartShapes {
 public:
  /// Both must outlive it.
  PartShapes(RTCDevice device, const Prototype& prototype);

  /// Null for a stem with no wood.
  RTCScene stem(uint32_t joint);
  RTCScene base_leaf(uint32_t base);

 private:
  SceneHandle& begin(std::vector<SceneHandle>& scenes, uint32_t index) const;

  RTCDevice device_;
  const Prototype& prototype_;
  /// For each wood mesh, the indices of each joint's triangles.
  std::vector<std::vector<std::vector<uint32_t>>> wood_;
  std::vector<SceneHandle> stems_;
  std::vector<SceneHandle> base_leaves_;
};

}  // namespace forestlod
