#include "core/tree/grow/attractors.hpp"

#include <algorithm>
#include <numeric>

namespace forestlod {
namespace {

constexpr float max_cells_a_side = 64;

}  // namespace

Attractors::Attractors(std::span<const glm::vec3> points, float influence_m, float kill_m)
    : influence_m_(std::max(influence_m, kill_m)), kill_m_(kill_m), points_(points.size()) {
  box_.add(glm::vec3(0));
  for (const glm::vec3 point : points) box_.add(point);
  const float extent_m = std::max({box_.size().x, box_.size().y, box_.size().z});
  cell_m_ = std::max(influence_m_ / 2, extent_m / max_cells_a_side);
  side_ = static_cast<int>(extent_m / cell_m_) + 1;

  cell_starts_.resize(index_of(glm::ivec3(side_ - 1)) + 2);
  for (const glm::vec3 point : points) ++cell_starts_[index_of(cell_of(point))];
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  for (const glm::vec3 point : points) {
    points_[--cell_starts_[index_of(cell_of(point))]] = {point, influence_m_ * influence_m_};
  }
}

glm::ivec3 Attractors::cell_of(glm::vec3 position) const {
  return {glm::clamp((position - box_.low) / cell_m_, 0.0F, static_cast<float>(side_ - 1))};
}

size_t Attractors::index_of(glm::ivec3 cell) const {
  const int index = (cell.z * side_ + cell.y) * side_ + cell.x;
  return static_cast<size_t>(index);
}

void Attractors::meet(uint32_t node, glm::vec3 position) {
  const glm::ivec3 low = cell_of(position - influence_m_);
  const glm::ivec3 high = cell_of(position + influence_m_);
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      const uint32_t end = cell_starts_[index_of({high.x, y, z}) + 1];
      for (uint32_t index = cell_starts_[index_of({low.x, y, z})]; index < end; ++index) {
        Attractor& point = points_[index];
        const float distance_m2 = glm::dot(point.position - position, point.position - position);
        if (point.distance_m2 < 0) continue;
        if (distance_m2 < kill_m_ * kill_m_) {
          point = {point.position, -1};
        } else if (distance_m2 < point.distance_m2) {
          point = {point.position, distance_m2, node};
        }
      }
    }
  }
}

}  // namespace forestlod
