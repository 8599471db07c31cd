#include "core/scene/closeup.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/tree/leaf_shape.hpp"

namespace forestlod {
namespace {

/// From a leaf to the eye, in the leaf's radii: a lens of about 15 degrees.
constexpr float standoff_radii = 8;
/// Three times as far as the near plane.
constexpr float least_standoff_m = 0.15F;
/// Each is tested against every leaf of its own crown, and each finalist against those of the neighbours.
constexpr size_t most_candidates = 2048;
constexpr size_t most_finalists = 128;
constexpr size_t most_neighbours = 8;
/// From the front and a little below, which puts sky behind.
constexpr glm::vec3 best_toward_eye{0, -0.447F, 0.894F};

/// A frond is seen from fewer radii, or the eye would be under the ground.
float standoff_m(float radius_m) {
  return std::clamp(standoff_radii * radius_m, least_standoff_m + radius_m, 1 + 2.5F * radius_m);
}

/// A tree's leaves as discs, in its own space.
struct Crown {
  struct Disc {
    glm::vec3 centre;
    float radius;
    glm::vec3 normal;
  };

  explicit Crown(PlantedTree of) : planted(of) {
    const Prototype& prototype = planted.stand->prototype;
    const std::vector<LeafShape> shapes = leaf_shapes(prototype);
    discs.reserve(prototype.leaves.size());
    for (const Leaf& leaf : prototype.leaves) {
      const Quad quad = place_quad(leaf, shapes[leaf.base]);
      discs.push_back({quad.centre, std::max(glm::length(quad.tangent), glm::length(quad.binormal)), quad.normal()});
    }
  }

  PlantedTree planted;
  std::vector<Disc> discs;
};

/// A leaf in the world, and how it would be seen.
struct Candidate {
  size_t leaf = 0;
  glm::vec3 centre{0};
  float radius_m = 0;
  glm::vec3 toward_eye{0};
  float cost = 0;
};

/// The front tree's, then those of the nearest others.
std::vector<Crown> crowns_about(const Scene& scene, PlantedTree front) {
  std::vector<PlantedTree> others;
  for (const Stand& stand : scene.stands) {
    for (const Tree& tree : stand.trees) {
      if (&tree != front.tree) others.push_back({&stand, &tree});
    }
  }
  const auto last = others.begin() + static_cast<ptrdiff_t>(std::min(others.size(), most_neighbours));
  std::ranges::partial_sort(
      others, last, {}, [&](PlantedTree other) { return glm::distance(other.tree->position, front.tree->position); });
  std::vector<Crown> crowns{Crown(front)};
  for (const PlantedTree other : std::span(others.begin(), last)) crowns.emplace_back(other);
  return crowns;
}

/// Those cost least that stand far out, not behind the trunk, and are seen from near the best direction.
std::vector<Candidate> candidates_in(const Scene& scene, const Crown& crown) {
  const auto [stand, tree] = crown.planted;
  const glsl::Season season = season_of(scene.environment.season(), stand->crown, tree->random);
  const std::vector<Leaf>& leaves = stand->prototype.leaves;
  // How much of the crown each base leaf makes up. Fruit and cones make up little.
  std::vector<float> shares(stand->prototype.base_leaves.size());
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf)
    shares[leaves[leaf].base] += std::pow(crown.discs[leaf].radius, 2.0F);
  const float largest_share = std::ranges::max(shares);
  std::vector<Candidate> candidates;
  for (size_t leaf = 0; const Crown::Disc& disc : crown.discs) {
    Candidate& one = candidates.emplace_back(leaf++, to_world(*tree, disc.centre), disc.radius * tree->scale);
    const glm::vec3 normal = turn_to_world(*tree, disc.normal);
    // At most 18 degrees from face on.
    one.toward_eye =
        glm::normalize((glm::dot(normal, best_toward_eye) < 0 ? -normal : normal) + 0.3F * best_toward_eye);
    glm::vec3 outward = crown_outward(*tree, stand->crown, disc.centre);
    // A crown's underside is open, but it is where the bare branches are.
    outward.y = std::max(outward.y, 0.0F);
    const glm::vec3 rim = outward / std::max(glm::length(outward), 1.0F);
    one.cost = -0.5F * glm::dot(one.toward_eye, best_toward_eye) - 2 * glm::length(rim) - std::min(4 * rim.z, 0.6F);
    // Branches would be in the way of an eye inside the crown.
    one.cost += 6 * std::max(0.2F - glm::dot(rim, one.toward_eye), 0.0F);
    const bool is_typical = 4 * shares[leaves[one.leaf].base] >= largest_share;
    if (!is_typical) one.cost += 20;
    const bool has_sky_behind = one.toward_eye.y < -0.13F;
    if (!has_sky_behind) one.cost += 1.5F;
    const glm::vec3 eye = one.centre + one.toward_eye * standoff_m(one.radius_m);
    const bool buried = eye.y < scene.terrain.height_at(seen_from_above(eye)) + one.radius_m;
    if (buried || leaf_size(season, leaves[one.leaf].order) == 0) one.cost += 1000;
  }
  return candidates;
}

/// Grows with the leaves in the way of the approach, and more slowly with those that share the last frame.
float clutter(const Candidate& subject, const Crown& crown, bool is_own) {
  const Tree& tree = *crown.planted.tree;
  const glm::vec3 centre = turn_to_tree(tree, subject.centre - tree.position) / tree.scale;
  const glm::vec3 toward_eye = turn_to_tree(tree, subject.toward_eye);
  const float radius = subject.radius_m / tree.scale;
  const float standoff = standoff_m(subject.radius_m) / tree.scale;
  float before = 0;
  float behind = 0;
  for (size_t leaf = 0; leaf < crown.discs.size(); ++leaf) {
    const Crown::Disc& disc = crown.discs[leaf];
    const glm::vec3 offset = disc.centre - centre;
    const float nearer = glm::dot(offset, toward_eye);
    // A frame is wider than its subject.
    const float frame = nearer > 0 ? radius : 1.5F * radius * (1 - nearer / standoff);
    const float reach = frame + disc.radius;
    const float overlap = 1 - (glm::dot(offset, offset) - nearer * nearer) / (reach * reach);
    if (overlap <= 0 || (is_own && leaf == subject.leaf)) continue;
    (nearer > -0.3F * radius ? before : behind) += overlap * overlap * std::min(disc.radius / frame, 1.0F);
  }
  return 10 * before + 2 * std::log1p(behind);
}

Subject foremost_tip(PlantedTree front) {
  glm::vec3 tip(std::numeric_limits<float>::lowest());
  const float height_m = front.stand->bounds.height_m();
  for (const Mesh& mesh : front.stand->prototype.wood) {
    for (const Vertex& vertex : mesh.vertices) {
      const glm::vec3 point = to_world(*front.tree, vertex.position);
      if (vertex.position.y >= height_m / 5 && point.z > tip.z) tip = point;
    }
  }
  const glm::vec3 half(0, height_m * front.tree->scale / 80, 0);
  return {{tip - half, tip + half}};
}

}  // namespace

Subject find_subject(const Scene& scene, PlantedTree front) {
  const Prototype& prototype = front.stand->prototype;
  if (prototype.leaves.empty()) return foremost_tip(front);
  const std::vector<Crown> crowns = crowns_about(scene, front);
  std::vector<Candidate> candidates = candidates_in(scene, crowns.front());
  for (const Crown& crown : crowns) {
    const bool is_own = &crown == &crowns.front();
    std::ranges::stable_sort(candidates, {}, &Candidate::cost);
    candidates.resize(std::min(candidates.size(), is_own ? most_candidates : most_finalists));
    parallel_for(candidates.size(),
                 [&](size_t index) { candidates[index].cost += clutter(candidates[index], crown, is_own); });
  }
  const Candidate best = std::ranges::min(candidates, {}, &Candidate::cost);
  Subject subject{.toward_eye = best.toward_eye};
  const Leaf& leaf = prototype.leaves[best.leaf];
  for (const Vertex& vertex : prototype.base_leaves[leaf.base].vertices) {
    subject.points.push_back(to_world(*front.tree, leaf.place(vertex.position)));
  }
  return subject;
}

Camera camera_on(const Subject& subject, glm::ivec2 size_px) {
  const glm::mat3 axes = Camera{subject.toward_eye}.world_from_camera();
  const glm::vec3 origin = subject.points.front();
  Box box;
  for (const glm::vec3 point : subject.points) box.add((point - origin) * axes);
  const float distance_m = standoff_m(std::max({box.size().x, box.size().y, box.size().z}) / 2);
  const glm::vec2 to_height(static_cast<float>(size_px.y) / static_cast<float>(size_px.x), 1);
  float slope = 1e-4F;
  for (const glm::vec3 point : subject.points) {
    const glm::vec3 seen = (point - origin) * axes - box.centre();
    const glm::vec2 slopes = glm::abs(glm::vec2(seen)) * to_height / (distance_m + seen.z);
    slope = std::max({slope, slopes.x, slopes.y});
  }
  const glm::vec3 target = origin + axes * box.centre();
  // A margin keeps the whole outline in view.
  return {target + subject.toward_eye * distance_m, target, 2 * glm::degrees(std::atan(slope / 0.94F))};
}

}  // namespace forestlod
