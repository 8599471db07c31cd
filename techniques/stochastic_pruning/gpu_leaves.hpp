#pragma once

#include "core/gl/instanced_drawer.hpp"
#include "techniques/stochastic_pruning/pruned_crown.hpp"

namespace forestlod::stochastic_pruning {

/// A crown in the form that the shaders read. Its buffers are ordered so that any cut needs only the start of each.
class GpuLeaves {
 public:
  /// Both must outlive it.
  GpuLeaves(const Prototype& prototype, const PrunedCrown& crown);

  /// Levels that differ only in how much of the buffers they draw. Each covers every cut in its range, so a switch
  /// changes no pixel and needs no fade. They point into this object.
  gl::LevelChain chain(float leaf_px, bool keep_contrast) const;

 private:
  size_t source_triangles_at(const Mesh& mesh, float cut_m) const;
  size_t triangles_between(float near_cut_m, float far_cut_m) const;
  std::vector<float> level_ends_m() const;

  const Prototype& prototype_;
  const PrunedCrown& crown_;
  /// The leaves' own meshes, those that keep them longest first. A vertex's alpha is twice its leaf's swap step.
  std::vector<Mesh> sources_;
  /// Indices alone, which count up.
  Mesh triangles_;
  /// The rule, then a record for each triangle.
  std::vector<glm::uvec4> block_;
};

}  // namespace forestlod::stochastic_pruning
