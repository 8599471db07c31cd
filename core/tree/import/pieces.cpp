#include "core/tree/import/pieces.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "core/base/random.hpp"
#include "core/tree/import/mesh_tools.hpp"

namespace forestlod {
namespace {

/// A stable counting sort of the numbers below `items`.
Groups group_by(size_t items, size_t groups, const auto& group_of) {
  Groups sorted{std::vector<uint32_t>(items), std::vector<uint32_t>(groups + 1)};
  for (uint32_t i = 0; i < items; ++i) ++sorted.starts[group_of(i)];
  std::partial_sum(sorted.starts.begin(), sorted.starts.end(), sorted.starts.begin());
  for (auto i = static_cast<uint32_t>(items); i-- > 0;) sorted.members[--sorted.starts[group_of(i)]] = i;
  return sorted;
}

void for_each_piece(const Groups& pieces, const auto& job) {
  constexpr size_t run = 1024;
  const auto do_run = [&](size_t first, size_t end) {
    for (size_t piece = first; piece < end; ++piece) job(piece);
  };
  for_each_range(pieces.size(), do_run, run);
}

uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

/// A triangle's edge, seen from its lower point.
struct Edge {
  uint32_t far_point;
  /// The triangle's third point and its winding. Equal sides of one edge belong to copies of one triangle.
  uint64_t side;
  uint32_t triangle;
  auto operator<=>(const Edge&) const = default;
};

using Pairs = std::vector<std::pair<uint32_t, uint32_t>>;

/// `find(first, end, pairs)` for runs of the numbers below `count`, in parallel.
std::vector<Pairs> gather_pairs(size_t count, const auto& find) {
  constexpr size_t run = 16'384;
  std::vector<Pairs> found(count / run + 1);
  for_each_range(count, [&](size_t first, size_t end) { find(first, end, found[first / run]); }, run);
  return found;
}

/// `points` is the point under each corner, and `corners_at` the reverse.
Labels join_by_edges(std::span<const uint32_t> points, const Groups& corners_at) {
  const auto find_neighbours = [&](size_t first, size_t end, Pairs& neighbours) {
    std::vector<Edge> edges;
    std::vector<uint32_t> first_of_copy;
    neighbours.reserve(3 * (end - first));
    for (size_t point = first; point < end; ++point) {
      edges.clear();
      for (const uint32_t corner : corners_at[point]) {
        const uint32_t ahead = points[next_corner(corner)];
        const uint32_t behind = points[next_corner(next_corner(corner))];
        if (ahead > point) edges.push_back({ahead, uint64_t{behind} * 2, corner / 3});
        if (behind > point) edges.push_back({behind, uint64_t{ahead} * 2 + 1, corner / 3});
      }
      std::ranges::sort(edges);
      size_t copy = 0;
      for (size_t i = 0; i < edges.size(); ++i) {
        const bool same_edge = i > 0 && edges[i].far_point == edges[i - 1].far_point;
        if (!same_edge) first_of_copy.clear();
        copy = same_edge && edges[i].side == edges[i - 1].side ? copy + 1 : 0;
        if (copy == first_of_copy.size()) {
          first_of_copy.push_back(edges[i].triangle);
        } else {
          neighbours.emplace_back(first_of_copy[copy], edges[i].triangle);
        }
      }
    }
  };
  DisjointSets sets(points.size() / 3);
  for (const Pairs& neighbours : gather_pairs(corners_at.size(), find_neighbours)) {
    for (const auto& [a, b] : neighbours) sets.join(a, b);
  }
  return sets.labels();
}

/// Both ways round. Where a crowd meets at one point, only neighbours in the file count, to keep the work linear.
Pairs touching_pieces(const Labels& pieces, const Groups& corners_at) {
  const auto find_touches = [&](size_t first, size_t end, Pairs& touches) {
    for (size_t point = first; point < end; ++point) {
      const std::span<const uint32_t> corners = corners_at[point];
      for (size_t i = 1; i < corners.size(); ++i) {
        const uint32_t a = pieces.of[corners[i - 1] / 3];
        const uint32_t b = pieces.of[corners[i] / 3];
        if (a != b) touches.insert(touches.end(), {{a, b}, {b, a}});
      }
    }
  };
  Pairs pairs;
  for (const Pairs& touches : gather_pairs(corners_at.size(), find_touches))
    pairs.insert(pairs.end(), touches.begin(), touches.end());
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

/// Joins the touching pieces of two kinds where every piece of one kind touches exactly one of the other.
Labels join_by_habit(const Mesh& mesh, const Labels& pieces, const Groups& corners_at) {
  DisjointSets sets(pieces.count);
  const auto touches = touching_pieces(pieces, corners_at);
  if (touches.empty()) return sets.labels();
  const std::vector<uint64_t> kinds = kinds_of(mesh, groups_of(pieces));
  std::unordered_map<uint64_t, uint32_t> population;
  for (const uint64_t kind : kinds) ++population[kind];
  struct Habit {
    uint32_t touches = 0;
    uint32_t touchers = 0;
    uint32_t last_toucher = ~0U;
  };
  std::map<std::pair<uint64_t, uint64_t>, Habit> habits;
  for (const auto& [a, b] : touches) {
    Habit& habit = habits[{kinds[a], kinds[b]}];
    ++habit.touches;
    habit.touchers += std::exchange(habit.last_toucher, a) != a;
  }
  for (const auto& [a, b] : touches) {
    const Habit& habit = habits[{kinds[a], kinds[b]}];
    const uint32_t all = population[kinds[a]];
    if (kinds[a] != kinds[b] && habit.touches == all && habit.touchers == all) sets.join(a, b);
  }
  return sets.labels();
}

Groups merged(Groups pieces, const Labels& labels) {
  if (labels.count == pieces.size()) return pieces;
  Labels of_triangles{std::vector<uint32_t>(pieces.members.size()), labels.count};
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    for (const uint32_t triangle : pieces[piece]) of_triangles.of[triangle] = labels.of[piece];
  }
  return groups_of(of_triangles);
}

/// A stalk may share no vertex with its blade. But it is slender, it reaches into the blade's box, and the file has
/// the two one after the other, in every copy.
Labels join_stalks(const Mesh& mesh, const Groups& pieces) {
  std::vector<Box> boxes(pieces.size());
  std::vector<float> areas(pieces.size());
  for_each_piece(pieces, [&](size_t piece) {
    Box box;
    for (const uint32_t triangle : pieces[piece]) {
      areas[piece] += glm::length(area_normal(mesh, triangle)) / 2;
      for (size_t i = 0; i < 3; ++i) box.add(corner_of(mesh, triangle, i).position);
    }
    boxes[piece] = box;
  });
  const auto pairs_with_next = [&](size_t piece) {
    const Box& a = boxes[piece];
    const Box& b = boxes[piece + 1];
    const glm::vec3 gap = glm::max(glm::max(a.low - b.high, b.low - a.high), 0.0F);
    const auto [stalk, blade] =
        areas[piece] < areas[piece + 1] ? std::pair(piece, piece + 1) : std::pair(piece + 1, piece);
    const bool is_slender = std::sqrt(areas[stalk]) < 0.4F * glm::length(boxes[stalk].size());
    return is_slender && areas[stalk] < 0.2F * areas[blade] &&
           glm::length(gap) <= 0.05F * glm::length(boxes[blade].size());
  };
  const std::vector<uint64_t> kinds = kinds_of(mesh, pieces);
  std::unordered_map<uint64_t, uint32_t> population;
  for (const uint64_t kind : kinds) ++population[kind];
  std::map<std::pair<uint64_t, uint64_t>, uint32_t> pairs;
  for (size_t piece = 0; piece + 1 < pieces.size(); ++piece) {
    if (population[kinds[piece]] > 1 && pairs_with_next(piece)) ++pairs[{kinds[piece], kinds[piece + 1]}];
  }
  DisjointSets sets(pieces.size());
  for (uint32_t piece = 0; piece + 1 < pieces.size(); ++piece) {
    const auto found = pairs.find({kinds[piece], kinds[piece + 1]});
    if (found != pairs.end() && found->second == population[kinds[piece]] &&
        found->second == population[kinds[piece + 1]])
      sets.join(piece, piece + 1);
  }
  return sets.labels();
}

}  // namespace

Groups groups_of(const Labels& labels) {
  return group_by(labels.of.size(), labels.count, [&](uint32_t i) { return labels.of[i]; });
}

std::vector<uint64_t> kinds_of(const Mesh& mesh, const Groups& pieces) {
  std::vector<uint64_t> kinds(pieces.size());
  for_each_piece(pieces, [&](size_t piece) {
    uint64_t kind = 0;
    for (const uint32_t triangle : pieces[piece]) {
      for (size_t i = 0; i < 3; ++i) kind += Random(uv_key(corner_of(mesh, triangle, i).uv)).bits();
    }
    kinds[piece] = kind;
  });
  return kinds;
}

Groups find_pieces(const Mesh& mesh) {
  const std::vector<uint32_t> points = points_under_corners(mesh);
  const Groups corners_at = group_by(points.size(), mesh.vertices.size(), [&](uint32_t i) { return points[i]; });
  const Labels patches = join_by_edges(points, corners_at);
  const Labels pieces = join_by_habit(mesh, patches, corners_at);
  return group_by(mesh.triangles(), pieces.count, [&](uint32_t i) { return pieces.of[patches.of[i]]; });
}

Groups find_leaves(const Mesh& mesh, size_t triangles_a_leaf) {
  Groups pieces = find_pieces(mesh);
  bool in_runs = triangles_a_leaf > 0 && mesh.triangles() % triangles_a_leaf == 0;
  for (size_t piece = 0; in_runs && piece < pieces.size(); ++piece)
    in_runs = pieces[piece].front() / triangles_a_leaf == pieces[piece].back() / triangles_a_leaf;
  if (!in_runs) {
    const Labels leaves = join_stalks(mesh, pieces);
    return merged(std::move(pieces), leaves);
  }
  return group_by(mesh.triangles(), mesh.triangles() / triangles_a_leaf,
                  [&](uint32_t i) { return i / triangles_a_leaf; });
}

}  // namespace forestlod
