#include "techniques/cluster_lod/preserve_area.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <utility>

#include "core/base/disjoint_sets.hpp"
#include "core/base/random.hpp"
#include "core/tree/leaf_area.hpp"

namespace forestlod::cluster_lod {
namespace {

/// A leaf, a needle or a stem: triangles that hold together by their edges.
struct Island {
  Box box;
  uint32_t triangles = 0;
  uint32_t triangles_kept = 0;
  float area_m2 = 0;
  glm::vec3 shift_m{0};
  /// It shares an edge with another group.
  bool held = false;
  /// It shares a point with one.
  bool pinned = false;
  /// It is kept or deleted whole.
  bool whole = false;
};

float area_m2(const Piece& piece, size_t triangle) { return glm::length(piece.twice_area_normal(triangle)) / 2; }

std::vector<float> opaque_shares(const Soup& soup, const Piece& piece) {
  std::vector<float> shares(piece.triangles());
  const size_t samples = 1 + piece.area_samples / std::max<size_t>(shares.size(), 1);
  for (size_t triangle = 0; triangle < shares.size(); ++triangle) {
    const auto vertex = [&](size_t corner) { return piece.vertices[piece.indices[3 * triangle + corner]]; };
    const auto uv = [&](size_t corner) { return soup.mesh.vertices[vertex(corner)].uv; };
    const Material& material = soup.materials[soup.vertex_materials[vertex(0)]];
    shares[triangle] = opaque_share(material, {uv(0), uv(1), uv(2)}, samples, triangle);
  }
  return shares;
}

/// The island of each vertex.
Labels label_islands(const Piece& piece) {
  DisjointSets sets(piece.positions.size());
  std::vector<uint32_t> first_edges(piece.positions.size(), ~0U);
  std::vector<uint32_t> next_edges(piece.indices.size());
  const auto ends_of = [&](uint32_t edge) {
    const uint32_t from = piece.points[piece.indices[edge]];
    const uint32_t to = piece.points[piece.indices[edge % 3 == 2 ? edge - 2 : edge + 1]];
    return std::pair(std::min(from, to), std::max(from, to));
  };
  // A chain for each point, of the distinct edges that start there. A fan's hub may have many, but few other points do.
  for (uint32_t edge = 0; edge < piece.indices.size(); ++edge) {
    sets.join(piece.indices[edge], piece.indices[edge - edge % 3]);
    const auto ends = ends_of(edge);
    uint32_t twin = first_edges[ends.first];
    while (twin != ~0U && ends_of(twin) != ends) twin = next_edges[twin];
    if (twin != ~0U) {
      sets.join(piece.indices[edge], piece.indices[twin]);
    } else {
      next_edges[edge] = std::exchange(first_edges[ends.first], edge);
    }
  }
  return sets.labels();
}

/// Wood is measured by what it hides. A tube shows each face to half the directions, but a sheet shows it to all, and
/// a tube's faces cancel where a sheet's do not.
std::vector<float> areas_of_islands(const Piece& piece, const Labels& labels, Tissue tissue) {
  std::vector<glm::vec4> sums(labels.count, glm::vec4(0));
  for (size_t triangle = 0; triangle < piece.triangles(); ++triangle) {
    const glm::vec3 facing = piece.twice_area_normal(triangle) / 2.0F;
    sums[labels.of[piece.indices[3 * triangle]]] += glm::vec4(facing, glm::length(facing));
  }
  std::vector<float> areas_m2;
  areas_m2.reserve(sums.size());
  for (const glm::vec4 sum : sums)
    areas_m2.push_back(sum.w + (tissue == Tissue::wood ? glm::length(glm::vec3(sum)) : 0));
  return areas_m2;
}

std::vector<Island> measure_islands(const Piece& piece, const Labels& labels, Tissue tissue,
                                    const std::vector<bool>& locked) {
  std::vector<Island> islands;
  for (const float own_m2 : areas_of_islands(piece, labels, tissue)) islands.push_back({.area_m2 = own_m2});
  for (size_t triangle = 0; triangle < piece.triangles(); ++triangle) {
    Island& island = islands[labels.of[piece.indices[3 * triangle]]];
    int locked_corners = 0;
    for (size_t corner = 0; corner < 3; ++corner) {
      island.box.add(piece.corner(triangle, corner));
      locked_corners += locked[piece.indices[3 * triangle + corner]] ? 1 : 0;
    }
    ++island.triangles;
    island.held |= locked_corners > 1;
    island.pinned |= locked_corners > 0;
  }
  return islands;
}

/// Of each pair of neighbours among the `whole` islands, one takes the other's area. The larger is the likelier.
/// If it `may_shift` it goes to their common centre, which keeps the crown from swelling.
void thin_evenly(std::span<Island> islands, uint64_t seed, bool may_shift) {
  std::vector<Island*> thinned;
  std::vector<glm::vec3> centres;
  for (Island& island : islands) {
    if (!island.whole) continue;
    thinned.push_back(&island);
    centres.push_back(island.box.centre());
  }
  if (thinned.empty()) return;
  std::vector<uint32_t> order(thinned.size());
  meshopt_spatialClusterPoints(order.data(), &centres.front().x, centres.size(), sizeof(glm::vec3), 2);
  Random random(seed);
  for (size_t first = 0; first + 1 < order.size(); first += 2) {
    Island* taker = thinned[order[first]];
    Island* giver = thinned[order[first + 1]];
    const float both_m2 = taker->area_m2 + giver->area_m2;
    if (random.unit() * both_m2 > taker->area_m2) std::swap(taker, giver);
    if (may_shift && !taker->pinned && both_m2 > 0) {
      taker->shift_m = (giver->box.centre() - taker->box.centre()) * (giver->area_m2 / both_m2);
    }
    taker->area_m2 += std::exchange(giver->area_m2, 0);
  }
}

/// What is left of a cut-out leaf may be more solid than the whole was, or less.
void scale_to_opaque_area(const Soup& soup, const Piece& piece, const Labels& labels, std::span<Island> islands,
                          float wanted_m2) {
  const std::vector<float> left_m2 = areas_of_islands(piece, labels, Tissue::leaf);
  float opaque_m2 = 0;
  for (size_t triangle = 0; const float share : opaque_shares(soup, piece)) {
    const uint32_t island = labels.of[piece.indices[3 * triangle]];
    if (left_m2[island] > 0) opaque_m2 += share * area_m2(piece, triangle) / left_m2[island] * islands[island].area_m2;
    ++triangle;
  }
  for (Island& island : islands) island.area_m2 *= opaque_m2 > 0 ? wanted_m2 / opaque_m2 : 1;
}

/// About half the width of what has taken another's place, or of what another leaf has regained. The simplifier sees
/// neither, and no error at all where a leaf of two faces shrinks in its own plane.
float mean_change_m(std::span<const Island> islands, std::span<const float> left_m2, Tissue tissue) {
  glm::vec2 sum(0);
  for (size_t index = 0; index < islands.size(); ++index) {
    const Island& island = islands[index];
    if (left_m2[index] <= 0) continue;
    const float changed_m2 = island.whole ? left_m2[index] : std::max(island.area_m2 - left_m2[index], 0.0F);
    sum += glm::vec2(changed_m2 / glm::length(island.box.size()), 1) * island.area_m2;
  }
  return sum.y > 0 ? sum.x / sum.y * (tissue == Tissue::wood ? 0.35F : 1) : 0;
}

/// Along the gradient of the area. It is a unit vector on an open edge and on a thin tube, and none inside a sheet.
std::vector<glm::vec3> outward_directions(const Piece& piece) {
  std::vector<glm::vec4> sums(piece.points.size(), glm::vec4(0));
  for (size_t triangle = 0; triangle < piece.triangles(); ++triangle) {
    const glm::vec3 normal = normalize_or(piece.twice_area_normal(triangle), glm::vec3(0));
    for (size_t corner = 0; corner < 3; ++corner) {
      const glm::vec3 opposite = piece.corner(triangle, corner + 2) - piece.corner(triangle, corner + 1);
      sums[piece.points[piece.indices[3 * triangle + corner]]] +=
          glm::vec4(glm::cross(normal, opposite), glm::length(opposite));
    }
  }
  std::vector<glm::vec3> directions;
  directions.reserve(sums.size());
  for (const glm::vec4 sum : sums) {
    directions.push_back(glm::vec3(sum) / std::max({glm::length(glm::vec3(sum)), sum.w / 2, 1e-20F}));
  }
  return directions;
}

/// Gives each island its `area_m2`, or as near as an outward move within `moves_range_m` can.
void dilate(Piece& piece, const Labels& labels, Tissue tissue, std::span<const Island> islands,
            const std::vector<bool>& locked, glm::vec2 moves_range_m) {
  const std::vector<glm::vec3> directions = outward_directions(piece);
  const std::vector<glm::vec3> before = piece.positions;
  // Islands that touch at a point must agree on where it goes.
  std::vector<uint32_t> movers(piece.points.size(), 0);
  for (const uint32_t vertex : piece.indices) movers[piece.points[vertex]] = labels.of[vertex];
  std::vector<float> moves_m(islands.size(), 0);
  const auto move_and_measure = [&] {
    for (size_t vertex = 0; vertex < before.size(); ++vertex) {
      const uint32_t point = piece.points[vertex];
      if (!locked[vertex])
        piece.positions[vertex] =
            before[vertex] + islands[movers[point]].shift_m + directions[point] * moves_m[movers[point]];
    }
    return areas_of_islands(piece, labels, tissue);
  };

  // The root of an area is about linear in the move, so a few secants from the start find it.
  const std::vector<float> start_m2 = move_and_measure();
  std::ranges::fill(moves_m, (moves_range_m.x + moves_range_m.y) / 8);
  for (int round = 0; round < 3; ++round) {
    const std::vector<float> now_m2 = move_and_measure();
    for (size_t island = 0; island < islands.size(); ++island) {
      const float gained = std::sqrt(now_m2[island]) - std::sqrt(start_m2[island]);
      const float lacking = std::sqrt(islands[island].area_m2) - std::sqrt(start_m2[island]);
      float& move_m = moves_m[island];
      move_m = gained * move_m > 0 ? std::clamp(move_m * lacking / gained, moves_range_m.x, moves_range_m.y) : 0;
    }
  }
  move_and_measure();
}

/// The simplifier refuses every collapse in some leaves, such as crossed two-faced blades.
bool has_stalled(const Piece& piece, std::span<const uint32_t> kept) {
  return kept.size() > piece.indices.size() * 3 / 4;
}

}  // namespace

float keep_plainly(Piece& piece, std::vector<uint32_t> kept, const std::vector<bool>& locked, float error_m) {
  const bool stalled = has_stalled(piece, kept);
  const size_t wanted = piece.triangles() / 2;
  piece.indices = std::move(kept);
  if (!stalled) return error_m;

  const Labels labels = label_islands(piece);
  std::vector<Island> islands = measure_islands(piece, labels, Tissue::leaf, locked);
  std::vector<Island*> free;
  for (Island& island : islands) {
    if (island.area_m2 > 0 && !island.held) free.push_back(&island);
  }
  std::ranges::stable_sort(free, {}, &Island::area_m2);
  size_t left = piece.triangles();
  for (Island* island : free) {
    if (left < wanted + island->triangles) continue;
    left -= std::exchange(island->triangles, 0);
    error_m = std::max(error_m, island->area_m2 / glm::length(island->box.size()));
  }
  std::erase_if(piece.indices, [&](uint32_t vertex) { return islands[labels.of[vertex]].triangles == 0; });
  return error_m;
}

float opaque_area_m2(const Soup& soup, const Piece& piece) {
  float sum_m2 = 0;
  for (size_t triangle = 0; const float share : opaque_shares(soup, piece))
    sum_m2 += share * area_m2(piece, triangle++);
  return sum_m2;
}

std::optional<float> preserve_area(const Soup& soup, Piece& piece, std::span<const uint32_t> kept,
                                   const std::vector<bool>& locked, float error_m, float wanted_m2) {
  const Labels labels = label_islands(piece);
  std::vector<Island> islands = measure_islands(piece, labels, soup.tissue(), locked);
  for (size_t first = 0; first < kept.size(); first += 3) ++islands[labels.of[kept[first]]].triangles_kept;
  const bool stalled = has_stalled(piece, kept);
  for (Island& island : islands) {
    // The simplifier takes the smallest first, which would leave a few clumps of the largest.
    const bool thin = island.area_m2 < 3 * error_m * glm::length(island.box.size());
    const bool next_to_go = stalled ? thin || soup.tissue() == Tissue::leaf : thin && island.triangles <= 2;
    island.whole = !island.held && (island.triangles_kept == 0 || next_to_go);
  }
  thin_evenly(islands, piece.vertices.front() + piece.indices.size(), soup.tissue() == Tissue::leaf);

  const std::vector<uint32_t> source = std::exchange(piece.indices, {});
  const auto keep = [&](std::span<const uint32_t> indices, bool whole) {
    for (size_t first = 0; first < indices.size(); first += 3) {
      const Island& island = islands[labels.of[indices[first]]];
      if (island.whole != whole || (whole && island.area_m2 == 0)) continue;
      piece.indices.insert(piece.indices.end(), &indices[first], &indices[first] + 3);
    }
  };
  keep(kept, false);
  keep(source, true);

  if (soup.tissue() == Tissue::leaf) scale_to_opaque_area(soup, piece, labels, islands, wanted_m2);
  error_m = std::max(error_m, mean_change_m(islands, areas_of_islands(piece, labels, soup.tissue()), soup.tissue()));
  dilate(piece, labels, soup.tissue(), islands, locked, {0, 4 * error_m});
  if (soup.tissue() == Tissue::wood) return error_m;

  // Leaves that are pinned, or that took a far larger one's area, fall short. All then make up for them. A cut-out leaf
  // that grows most where it is most solid overshoots, and is drawn in again.
  const auto shortfall = [&] { return wanted_m2 / std::max(opaque_area_m2(soup, piece), 1e-20F); };
  float ratio = shortfall();
  for (int round = 0; round < 3 && (ratio > 1.01F || ratio < 0.95F); ++round) {
    const std::vector<float> areas_m2 = areas_of_islands(piece, labels, Tissue::leaf);
    for (size_t island = 0; island < islands.size(); ++island) islands[island] = {.area_m2 = areas_m2[island] * ratio};
    dilate(piece, labels, Tissue::leaf, islands, locked,
           ratio > 1 ? glm::vec2(0, 4 * error_m) : glm::vec2(-error_m / 4, 0));
    ratio = shortfall();
  }
  return wanted_m2 == 0 || (ratio < 1.02F && ratio > 0.92F) ? std::optional(error_m) : std::nullopt;
}

}  // namespace forestlod::cluster_lod
