#pragma once

#include <cstdint>
#include <vector>

#include "core/base/math.hpp"

namespace forestlod {

/// A k-d tree that finds the nearest of the points under a given rank.
class NearestPoints {
 public:
  struct Point {
    glm::vec3 position{0};
    uint32_t rank = 0;
    uint32_t label = 0;
  };

  explicit NearestPoints(std::vector<Point> points);

  /// Null when no point's rank is under `rank_limit`, among those nearer than `reach`.
  const Point* nearest(glm::vec3 position, uint32_t rank_limit = ~0U,
                       float reach = std::numeric_limits<float>::infinity()) const;

 private:
  struct Search;
  /// Of a range of the points. The halves of node i are nodes 2i and 2i + 1.
  struct Node {
    uint32_t least_rank = 0;
    Box box;
  };

  void build(size_t node, size_t first, size_t end);
  void visit(size_t node, size_t first, size_t end, Search& search) const;

  std::vector<Point> points_;
  std::vector<Node> nodes_;
};

}  // namespace forestlod
