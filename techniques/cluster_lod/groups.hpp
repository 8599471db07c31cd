#pragma once

#include "core/vk/cluster_geometry.hpp"
#include "techniques/cluster_lod/gpu_data.hpp"
#include "techniques/cluster_lod/soup.hpp"

namespace forestlod::cluster_lod {

/// Clusters that are replaced together.
struct Group {
  std::vector<Node> clusters;
  /// Of what replaces them. The error is infinite where nothing does.
  Sphere lod_sphere;
  float error_m = 0;
};

/// Cuts `soup` into clusters, then again and again groups them, halves each group with its border locked, and cuts it
/// anew (Karis, Stubbe and Wihlidal 2021). Appends the clusters to `geometry`, and returns each level's groups.
/// Errors and their spheres never shrink from a group to those made of it. Deterministic.
std::vector<std::vector<Group>> build_groups(Soup soup, bool preserve_area, vk::ClusterGeometry& geometry);

/// A little larger than holds them all, so that rounding cannot make a part seem nearer than the whole.
Sphere sphere_around(std::span<const glm::vec4> spheres);

inline glm::vec4 as_vector(const Sphere& sphere) { return {sphere.centre, sphere.radius}; }

}  // namespace forestlod::cluster_lod
