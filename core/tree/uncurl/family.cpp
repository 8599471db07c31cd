#include "core/tree/uncurl/family.hpp"

#include <algorithm>
#include <glm/gtc/packing.hpp>

namespace forestlod::uncurl {
namespace {

/// Of a leaf's length.
constexpr float position_tolerance = 0.003F;
/// Normals that a tool has taken from a coarse bent mesh differ about that much from the true surface's.
constexpr float normal_tolerance_rad = glm::radians(20.0F);
/// The bends can pass through a few points by chance, but then the surface between them leaves the triangles.
constexpr size_t few_points = 16;
constexpr float most_bulge = 0.1F;
constexpr size_t most_founders = 10;
/// Fewer may have agreed on a wrong midrib, so a newcomer that does not fit starts the search afresh.
constexpr size_t settled_founders = 4;

CurlVariant variant_of(const Specimen& leaf, const Pose& pose) {
  const glm::dmat3 axes = glm::transpose(pose.axes);
  const double scale = leaf.length / pose.scale;
  const double sign = glm::sign(glm::determinant(axes));
  // Rounded as they will be stored, so that the check covers that too.
  return {.angles = glm::unpackHalf(glm::packHalf(glm::vec3(pose.angles))),
          .scale = static_cast<float>(sign * scale),
          .rotation = glm::normalize(glm::quat(glm::quat_cast(axes * sign))),
          .position = leaf.centre - axes * pose.offset * scale};
}

/// `owner` is the leaf whose triangles the shape has.
bool rebuilds(const Mesh& shape, const Specimen& owner, const CurlVariant& variant, const Specimen& leaf) {
  if (!(std::abs(variant.angles.x) < pi / 2)) return false;
  const Mesh bent = curled_mesh(shape, variant.angles);
  const float least_cosine = std::cos(normal_tolerance_rad);
  // A crease has no true normal, and each tool leans it its own way.
  const float least_on_midrib = std::cos(normal_tolerance_rad + std::abs(variant.angles.x) / 2);
  for (size_t corner = 0; corner < leaf.corners.size(); ++corner) {
    const uint32_t index = owner.corners[corner];
    const Vertex& wanted = leaf.corner(corner);
    const glm::vec3 rebuilt = variant.position + variant.rotation * bent.vertices[index].position * variant.scale;
    const float cosine = std::abs(glm::dot(variant.rotation * bent.vertices[index].normal, wanted.normal));
    const bool fits = glm::distance(rebuilt, wanted.position) <= position_tolerance * leaf.length &&
                      cosine >= (shape.vertices[index].position.x == 0 ? least_on_midrib : least_cosine);
    if (!fits) return false;
  }
  return true;
}

/// Bends about a distant axis would pass off a stretch as a curl, and magnify the rounding of the leaf's rotation.
bool holds_its_midrib(const Mesh& shape) {
  Box box;
  for (const Vertex& vertex : shape.vertices) box.add(vertex.position);
  const glm::vec3 gap = glm::max(box.low, -box.high);
  return glm::all(glm::lessThan(gap, {0.05F, 0.25F, 0.05F})) && glm::length(box.size()) < 1.8F;
}

/// The mean of the leaves' normals at a corner. It is shorter where they disagree.
glm::dvec3 mean_normal(std::span<const Specimen* const> leaves, std::span<const Pose> poses, size_t corner,
                       glm::dvec3 on_shape) {
  glm::dvec3 sum(0);
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    const glm::dvec3 normal = poses[leaf].unbent_normal(leaves[leaf]->corner(corner).normal, on_shape);
    sum += glm::dot(normal, sum) < 0 ? -normal : normal;
  }
  return sum / static_cast<double>(leaves.size());
}

Mesh common_shape(std::span<const Specimen* const> leaves, std::span<const Pose> poses, Relief relief) {
  const Specimen& owner = *leaves.front();
  Mesh shape = *owner.mesh;
  // One that no triangle uses must not stay behind in the leaf's space.
  for (Vertex& vertex : shape.vertices) vertex.position = glm::vec3(0);
  Points of_each(leaves.size());
  for (size_t corner = 0; corner < owner.corners.size(); ++corner) {
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) of_each[leaf] = leaves[leaf]->point(corner);
    glm::dvec3 point = consensus(poses, of_each).mean;
    if (relief == Relief::flat) point.z = 0;
    // The fold turns every normal but those exactly on the midrib.
    const glm::dvec3 on_midrib(0, point.y, point.z);
    const auto agreement = [&](glm::dvec3 at) { return glm::length(mean_normal(leaves, poses, corner, at)); };
    if (std::abs(point.x) < position_tolerance / 2 && agreement(point) < std::max(agreement(on_midrib) + 1e-3, 0.999))
      point = on_midrib;
    Vertex& vertex = shape.vertices[owner.corners[corner]];
    vertex.position = point;
    vertex.normal = glm::normalize(mean_normal(leaves, poses, corner, point));
  }
  return shape;
}

/// With no bends. A flat leaf and its mirror image differ only in the side on which their normals lie.
Pose aligned_like(const Specimen& leaf, const Specimen& model, const Pose& model_pose,
                  std::span<const uint32_t> probes) {
  Points shape = model.points(probes);
  for (glm::dvec3& point : shape) point = consensus({&model_pose, 1}, {&point, 1}).mean;
  const Pose turned = align(leaf.points(probes), shape, false);
  double facing = 0;
  for (const uint32_t probe : probes) {
    facing += glm::dot(turned.axes * glm::dvec3(leaf.corner(probe).normal),
                       model_pose.axes * glm::dvec3(model.corner(probe).normal));
  }
  return facing >= 0 ? turned : align(leaf.points(probes), shape, true);
}

}  // namespace

Family::Family(const Specimen& founder)
    : founders_{&founder}, probes_(founder.spread_corners()), shape_(*founder.mesh) {}

bool Family::flatten() {
  const std::vector<Pose> starts = founders_.front()->likely_poses();
  if (starts.empty()) return false;
  if (adopt(founders_, {{.axes = starts.front().axes}}, Relief::flat)) return true;
  const Points points = founders_.front()->points(probes_);
  double least = position_tolerance;
  for (const Pose& start : starts) {
    std::vector<Pose> poses{start};
    const double residual = fit_together({&points, 1}, Relief::flat, poses);
    if (residual < least && adopt(founders_, poses, Relief::flat)) least = residual;
  }
  return relief_ == Relief::flat;
}

Points Family::shape_points() const {
  Points points;
  for (const uint32_t probe : probes_) points.emplace_back(shape_.vertices[founders_.front()->corners[probe]].position);
  return points;
}

Pose Family::pose_of(const Specimen& leaf) const {
  const Points points = leaf.points(probes_);
  const Points shape = shape_points();
  if (relief_ == Relief::flat) {
    Pose pose = aligned_like(leaf, *founders_.front(), poses_.front(), probes_);
    fit_to_shape(points, shape, pose);
    return pose;
  }
  std::array<std::pair<Pose, double>, 2> hands{{{align(points, shape, false), 0}, {align(points, shape, true), 0}}};
  for (auto& [pose, residual] : hands) {
    if (!poses_.empty()) {
      residual = fit_to_shape(points, shape, pose);
      continue;
    }
    // The shape is a leaf in its own space, where bends would mean nothing.
    for (size_t probe = 0; probe < points.size(); ++probe)
      residual += glm::distance(pose.unbent(points[probe], 0), shape[probe]);
  }
  return hands[hands[1].second < hands[0].second ? 1 : 0].first;
}

bool Family::accepts(const Mesh& shape, const CurlVariant& variant, const Specimen& leaf) const {
  const bool by_chance = probes_.size() < few_points &&
                         curl_bulge(shape, variant.angles) * std::abs(variant.scale) > most_bulge * leaf.length;
  return !by_chance && rebuilds(shape, *founders_.front(), variant, leaf);
}

std::optional<CurlVariant> Family::match(const Specimen& leaf) const {
  const CurlVariant variant = variant_of(leaf, pose_of(leaf));
  return accepts(shape_, variant, leaf) ? std::optional(variant) : std::nullopt;
}

std::vector<Family::Poses> Family::starts_with(const Specimen& leaf) const {
  std::vector<Poses> starts;
  if (!poses_.empty()) starts.emplace_back(poses_).push_back(pose_of(leaf));
  if (founders_.size() >= settled_founders) return starts;
  const Specimen& first = *founders_.front();
  for (const Pose& guess : first.likely_poses()) {
    Poses& poses = starts.emplace_back(1, guess);
    for (const Specimen* other : std::span(founders_).subspan(1))
      poses.push_back(aligned_like(*other, first, guess, probes_));
    poses.push_back(aligned_like(leaf, first, guess, probes_));
  }
  return starts;
}

bool Family::take_in(const Specimen& leaf) {
  if (founders_.size() == most_founders) return false;
  Leaves leaves = founders_;
  leaves.push_back(&leaf);
  std::vector<Points> points;
  for (const Specimen* one : leaves) points.push_back(one->points(probes_));
  const auto fits = [&](Poses& poses, Relief relief) {
    return fit_together(points, relief, poses) < position_tolerance;
  };

  std::vector<Poses> starts = starts_with(leaf);
  for (Poses& start : starts) {
    Poses poses = start;
    const double residual = fit_together(points, Relief::flat, poses);
    if (residual < position_tolerance && adopt(leaves, poses, Relief::flat)) return true;
    // Flattening finds the midrib of what is nearly flat, and only mangles a brush of needles.
    if (residual < 0.03) start = poses;
  }
  // A shape that could be flat is not given up for one that hides a poor fit in its relief.
  if (relief_ == Relief::flat || probes_.size() < few_points) return false;
  return std::ranges::any_of(starts, [&](Poses& start) {
    Poses poses = start;
    if (!fits(poses, Relief::low)) return false;
    return adopt(leaves, poses, Relief::low) || (fits(start, Relief::free) && adopt(leaves, start, Relief::free));
  });
}

bool Family::adopt(const Leaves& leaves, const Poses& poses, Relief relief) {
  Mesh shape = common_shape(leaves, poses, relief);
  if (!holds_its_midrib(shape)) return false;
  std::vector<CurlVariant> variants;
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    if (!accepts(shape, variants.emplace_back(variant_of(*leaves[leaf], poses[leaf])), *leaves[leaf])) return false;
  }
  founders_ = leaves;
  poses_ = poses;
  variants_ = std::move(variants);
  shape_ = std::move(shape);
  relief_ = relief;
  return true;
}

}  // namespace forestlod::uncurl
