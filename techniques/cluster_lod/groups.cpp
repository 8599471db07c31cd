#include "techniques/cluster_lod/groups.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/parallel.hpp"
#include "techniques/cluster_lod/preserve_area.hpp"

namespace forestlod::cluster_lod {
namespace {

constexpr size_t clusters_a_group = 16;
/// The source is cut into stretches of this many triangles, to be clustered in parallel.
constexpr size_t triangles_a_stretch = 8192;
/// Fewer could not stand for a crown from every side.
constexpr size_t least_triangles = 12;
constexpr uint32_t no_group = std::numeric_limits<uint32_t>::max();
constexpr uint32_t many_groups = no_group - 1;

/// A cluster that no group has replaced yet.
struct Pending {
  std::vector<uint32_t> indices;
  /// Its `first` counts in the geometry that holds it.
  Node node;
  /// Its part of the source's opaque area.
  float stands_for_m2 = 0;
};

struct Batch {
  vk::ClusterGeometry geometry;
  std::vector<Pending> clusters;
};

struct Replacement {
  Batch batch;
  Sphere lod_sphere;
  float error_m = 0;
};

std::vector<uint32_t> in_soup(const Piece& piece, std::span<const uint32_t> indices) {
  std::vector<uint32_t> numbers(indices.size());
  std::ranges::transform(indices, numbers.begin(), [&](uint32_t index) { return piece.vertices[index]; });
  return numbers;
}

class Builder {
 public:
  Builder(Soup soup, bool preserve_area, vk::ClusterGeometry& geometry)
      : soup_(std::move(soup)), preserve_area_(preserve_area), geometry_(geometry) {
    Box box;
    for (const Vertex& vertex : soup_.mesh.vertices) box.add(vertex.position);
    size_m_ = std::max(glm::length(box.size()), 1e-6F);
  }

  std::vector<std::vector<Group>> build() {
    std::vector<std::vector<Group>> levels;
    if (!soup_.mesh.indices.empty()) cluster_source();
    while (!pending_.empty()) levels.push_back(replace_pending(static_cast<uint32_t>(levels.size() + 1)));
    return levels;
  }

 private:
  void take(Batch& batch) {
    for (Pending& cluster : batch.clusters) {
      cluster.node.first += static_cast<uint>(geometry_.clusters.size());
      pending_.push_back(std::move(cluster));
    }
    geometry_.append(std::exchange(batch.geometry, {}));
  }

  void cluster_source() {
    const std::vector<uint32_t> indices = std::move(soup_.mesh.indices);
    std::vector<glm::vec3> corners(indices.size() / 3);
    // A leaf's triangles all take its stalk, so that they stay together.
    for (size_t triangle = 0; triangle < corners.size(); ++triangle) {
      const uint32_t vertex = indices[3 * triangle];
      corners[triangle] =
          soup_.tissue() == Tissue::wood ? soup_.position(vertex) : glm::vec3(soup_.mesh.stalks[vertex]);
    }
    std::vector<uint32_t> order(corners.size());
    meshopt_spatialClusterPoints(order.data(), &corners.front().x, corners.size(), sizeof(glm::vec3),
                                 triangles_a_stretch);
    std::vector<Batch> batches((order.size() + triangles_a_stretch - 1) / triangles_a_stretch);
    parallel_for(batches.size(), [&](size_t stretch) {
      std::vector<uint32_t> own;
      for (size_t place = stretch * triangles_a_stretch;
           place < std::min((stretch + 1) * triangles_a_stretch, order.size()); ++place) {
        own.insert(own.end(), &indices[3 * size_t{order[place]}], &indices[3 * size_t{order[place]}] + 3);
      }
      const Piece piece(soup_, own, batches.size());
      batches[stretch] = split(piece, 0, opaque_area_m2(soup_, piece));
    });
    for (Batch& batch : batches) take(batch);
  }

  /// Into clusters of one material each.
  Batch split(const Piece& piece, uint32_t level, float stands_for_m2) const {
    Batch batch{{geometry_.grid}};
    std::vector<std::vector<uint32_t>> by_material(soup_.materials.size());
    for (const uint32_t index : piece.indices)
      by_material[soup_.vertex_materials[piece.vertices[index]]].push_back(index);
    for (const std::vector<uint32_t>& indices : by_material) {
      if (!indices.empty()) add_clusters(piece, indices, level, batch);
    }
    float total_m2 = 0;
    for (const Pending& cluster : batch.clusters) total_m2 += cluster.stands_for_m2;
    for (Pending& cluster : batch.clusters) cluster.stands_for_m2 *= total_m2 > 0 ? stands_for_m2 / total_m2 : 0;
    return batch;
  }

  void add_clusters(const Piece& piece, std::span<const uint32_t> indices, uint32_t level, Batch& batch) const {
    for (vk::Meshlet& meshlet : vk::cut_into_meshlets(indices, piece.positions)) {
      const std::vector<uint32_t> own = in_soup(piece, meshlet.members);
      const Mesh mesh = soup_.extract(own, std::move(meshlet.indices));
      const auto index = static_cast<uint>(batch.clusters.size());
      const glm::vec4 bounds = as_vector(batch.geometry.add(mesh, level));
      Pending& cluster = batch.clusters.emplace_back();
      cluster.node = {
          .bounds = bounds, .lod_sphere = bounds, .first = index, .only_leaves = soup_.tissue() == Tissue::leaf};
      for (const uint32_t corner : mesh.indices) cluster.indices.push_back(own[corner]);
      for (size_t first = 0; first < cluster.indices.size(); first += 3) {
        const auto at = [&](size_t corner) { return soup_.position(cluster.indices[first + corner]); };
        cluster.stands_for_m2 += glm::length(glm::cross(at(1) - at(0), at(2) - at(0)));
      }
    }
  }

  /// Neighbours by shared points, and else by distance.
  std::vector<std::vector<Pending>> partition() {
    std::vector<uint32_t> parts(pending_.size(), 0);
    size_t count = 1;
    if (pending_.size() > clusters_a_group) {
      std::vector<uint32_t> points;
      std::vector<uint32_t> sizes;
      for (const Pending& cluster : pending_) {
        sizes.push_back(static_cast<uint32_t>(cluster.indices.size()));
        for (const uint32_t vertex : cluster.indices) points.push_back(soup_.points[vertex]);
      }
      count = meshopt_partitionClusters(parts.data(), points.data(), points.size(), sizes.data(), sizes.size(),
                                        &soup_.mesh.vertices.front().position.x, soup_.points.size(), sizeof(Vertex),
                                        clusters_a_group);
    }
    std::vector<std::vector<Pending>> groups(count);
    for (size_t index = 0; index < parts.size(); ++index) groups[parts[index]].push_back(std::move(pending_[index]));
    pending_.clear();

    owners_.assign(soup_.points.size(), no_group);
    for (uint32_t group = 0; group < count; ++group) {
      for (const Pending& cluster : groups[group]) {
        for (const uint32_t vertex : cluster.indices) {
          uint32_t& owner = owners_[soup_.points[vertex]];
          owner = owner == no_group || owner == group ? group : many_groups;
        }
      }
    }
    return groups;
  }

  bool is_locked(uint32_t vertex) const { return owners_[soup_.points[vertex]] == many_groups; }

  /// Returns the indices of about half the triangles.
  std::vector<uint32_t> halve(const Piece& piece, float& error_m) const {
    std::vector<uint8_t> locks;
    locks.reserve(piece.vertices.size());
    for (const uint32_t vertex : piece.vertices) {
      locks.push_back((is_locked(vertex) ? meshopt_SimplifyVertex_Lock : 0) |
                      (soup_.seams[soup_.points[vertex]] ? meshopt_SimplifyVertex_Protect : 0));
    }
    std::vector<glm::vec2> uvs;
    uvs.reserve(piece.vertices.size());
    for (const uint32_t vertex : piece.vertices) uvs.push_back(soup_.mesh.vertices[vertex].uv);
    // Just enough to pick the right side of a texture's seam.
    constexpr std::array weights{0.01F, 0.01F};
    std::vector<uint32_t> kept(piece.indices.size());
    kept.resize(meshopt_simplifyWithAttributes(
        kept.data(), piece.indices.data(), piece.indices.size(), &piece.positions.front().x, piece.positions.size(),
        sizeof(glm::vec3), &uvs.front().x, sizeof(glm::vec2), weights.data(), weights.size(), locks.data(),
        piece.indices.size() / 6 * 3, std::numeric_limits<float>::max(),
        meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive, &error_m));
    return kept;
  }

  /// A few large leaves hide each other less than many small ones did, so the coarsest get a little less than all.
  float share_restored(float error_m) const { return 1 - 0.08F * std::min(error_m / (0.02F * size_m_), 1.0F); }

  /// Empty where the group will not simplify.
  std::optional<Replacement> replace(std::span<const Pending> group, uint32_t level, size_t groups_in_level) {
    std::vector<uint32_t> indices;
    std::vector<glm::vec4> spheres;
    float stands_for_m2 = 0;
    float inherited_m = 0;
    for (const Pending& cluster : group) {
      indices.insert(indices.end(), cluster.indices.begin(), cluster.indices.end());
      spheres.push_back(cluster.node.lod_sphere);
      stands_for_m2 += cluster.stands_for_m2;
      inherited_m = std::max(inherited_m, cluster.node.error_m);
    }
    if (indices.size() < 3 * 2 * least_triangles) return {};
    Replacement made{.lod_sphere = sphere_around(spheres)};
    Piece piece(soup_, indices, groups_in_level);
    std::vector<uint32_t> kept = halve(piece, made.error_m);
    made.error_m = std::max({made.error_m, inherited_m, geometry_.grid.w});
    std::vector<bool> locked(piece.vertices.size());
    for (size_t index = 0; index < locked.size(); ++index) locked[index] = is_locked(piece.vertices[index]);
    if (preserve_area_) {
      const std::optional<float> error_m =
          preserve_area(soup_, piece, kept, locked, made.error_m, stands_for_m2 * share_restored(made.error_m));
      if (!error_m) return {};
      made.error_m = *error_m;
    } else {
      made.error_m = keep_plainly(piece, std::move(kept), locked, made.error_m);
    }
    if (piece.indices.size() > indices.size() * 85 / 100 || (piece.indices.empty() && preserve_area_)) return {};
    for (size_t index = 0; index < locked.size(); ++index) {
      if (!locked[index]) soup_.position(piece.vertices[index]) = piece.positions[index];
    }
    made.batch = split(piece, level, stands_for_m2);
    for (Pending& cluster : made.batch.clusters) {
      cluster.node.lod_sphere = as_vector(made.lod_sphere);
      cluster.node.error_m = made.error_m;
    }
    return made;
  }

  std::vector<Group> replace_pending(uint32_t level) {
    std::vector<std::vector<Pending>> groups = partition();
    std::vector<std::optional<Replacement>> made(groups.size());
    parallel_for(groups.size(), [&](size_t index) { made[index] = replace(groups[index], level, groups.size()); });
    const bool last = std::ranges::none_of(made, &std::optional<Replacement>::has_value);
    std::vector<Group> done;
    for (size_t index = 0; index < groups.size(); ++index) {
      // One that is stuck gets other neighbours at the next level.
      if (!made[index] && !last) {
        std::ranges::move(groups[index], std::back_inserter(pending_));
        continue;
      }
      Group& group = done.emplace_back();
      for (const Pending& cluster : groups[index]) group.clusters.push_back(cluster.node);
      group.error_m = last ? std::numeric_limits<float>::max() : made[index]->error_m;
      group.lod_sphere = last ? Sphere{group.clusters.front().lod_sphere} : made[index]->lod_sphere;
      if (!last) take(made[index]->batch);
    }
    return done;
  }

  Soup soup_;
  bool preserve_area_;
  vk::ClusterGeometry& geometry_;
  float size_m_ = 0;
  std::vector<Pending> pending_;
  /// For each point: the one group of this level that has it.
  std::vector<uint32_t> owners_;
};

}  // namespace

Sphere sphere_around(std::span<const glm::vec4> spheres) {
  const meshopt_Bounds found = meshopt_computeSphereBounds(&spheres.front().x, spheres.size(), sizeof(glm::vec4),
                                                           &spheres.front().w, sizeof(glm::vec4));
  Sphere around{{found.center[0], found.center[1], found.center[2]}};
  for (const glm::vec4 sphere : spheres) {
    around.radius = std::max(around.radius, glm::distance(around.centre, glm::vec3(sphere)) + sphere.w);
  }
  around.radius *= 1.002F;
  return around;
}

std::vector<std::vector<Group>> build_groups(Soup soup, bool preserve_area, vk::ClusterGeometry& geometry) {
  return Builder(std::move(soup), preserve_area, geometry).build();
}

}  // namespace forestlod::cluster_lod
