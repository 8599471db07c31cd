#include "core/tree/import/nearest_points.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "core/base/parallel.hpp"

namespace forestlod {
namespace {

constexpr size_t most_in_a_leaf = 16;
constexpr size_t fewest_to_share = 32'768;

float squared_distance(const Box& box, glm::vec3 point) {
  const auto gap = [&](int axis) {
    return std::max({box.low[axis] - point[axis], point[axis] - box.high[axis], 0.0F});
  };
  return gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2);
}

}  // namespace

struct NearestPoints::Search {
  glm::vec3 position;
  uint32_t rank_limit;
  float squared_distance;
  const Point* best = nullptr;
};

NearestPoints::NearestPoints(std::vector<Point> points)
    : points_(std::move(points)), nodes_(2 * std::bit_ceil(points_.size() / most_in_a_leaf + 1)) {
  build(1, 0, points_.size());
}

void NearestPoints::build(size_t node, size_t first, size_t end) {
  const std::span<Point> range = std::span(points_).subspan(first, end - first);
  Node own{~0U};
  for (const Point& point : range) {
    own.box.add(point.position);
    own.least_rank = std::min(own.least_rank, point.rank);
  }
  nodes_[node] = own;
  if (range.size() <= most_in_a_leaf) return;
  const glm::vec3 size = own.box.size();
  const auto axis = size.x > std::max(size.y, size.z) ? &glm::vec3::x : size.z > size.y ? &glm::vec3::z : &glm::vec3::y;
  const size_t middle = first + range.size() / 2;
  std::ranges::nth_element(range, range.begin() + std::ssize(range) / 2, {},
                           [&](const Point& point) { return point.position.*axis; });
  const auto build_half = [&](size_t half) {
    build(2 * node + half, half == 0 ? first : middle, half == 0 ? middle : end);
  };
  if (range.size() >= fewest_to_share) return parallel_for(2, build_half);
  build_half(0);
  build_half(1);
}

void NearestPoints::visit(size_t node, size_t first, size_t end, Search& search) const {
  if (nodes_[node].least_rank >= search.rank_limit) return;
  if (end - first <= most_in_a_leaf) {
    for (const Point& point : std::span(points_).subspan(first, end - first)) {
      const glm::vec3 offset = search.position - point.position;
      if (glm::dot(offset, offset) >= search.squared_distance || point.rank >= search.rank_limit) continue;
      search.best = &point;
      search.squared_distance = glm::dot(offset, offset);
    }
    return;
  }
  const size_t middle = first + (end - first) / 2;
  const float to_low = squared_distance(nodes_[2 * node].box, search.position);
  const float to_high = squared_distance(nodes_[2 * node + 1].box, search.position);
  for (const bool low : {to_low < to_high, to_low >= to_high}) {
    if ((low ? to_low : to_high) >= search.squared_distance) return;
    visit(low ? 2 * node : 2 * node + 1, low ? first : middle, low ? middle : end, search);
  }
}

const NearestPoints::Point* NearestPoints::nearest(glm::vec3 position, uint32_t rank_limit, float reach) const {
  Search search{position, rank_limit, reach * reach};
  visit(1, 0, points_.size(), search);
  return search.best;
}

}  // namespace forestlod
