#pragma once

#include <map>

#include "core/base/cache.hpp"
#include "core/scene/scene_spec.hpp"
#include "core/tree/paint/materials.hpp"

namespace forestlod {

/// Prototype `index` of a species under a scene's `seed`, before its crown is shaded.
Prototype grow_prototype(const TreeSpec& tree, int seed, size_t index, const TreeMaterials& materials);

/// Grown stands, kept in memory and on disk under a digest of all that affects them.
class PrototypeCache {
 public:
  explicit PrototypeCache(Cache disk = {}) : disk_(std::move(disk)) {}

  /// As many as `tree`, which holds a species, has use for. They have no trees yet. Missing ones grow in parallel.
  std::vector<Stand> stands(const TreeSpec& tree, int seed, size_t most_joints = max_joints);

  const Cache& disk() const { return disk_; }

  /// How many prototypes were in neither cache.
  size_t grown() const { return grown_; }

 private:
  Cache disk_;
  std::map<Digest, Stand> memory_;
  size_t grown_ = 0;
};

}  // namespace forestlod
