#pragma once

#include <optional>
#include <span>

#include "core/scene/scene.hpp"

namespace forestlod {

/// `count` trees, shared among `stands`.
struct PlantingOrder {
  std::span<Stand> stands;
  size_t count = 0;
};

/// Mixes the orders over a square about the origin, on a jittered grid. With no `size_m`, crowns just touch.
/// Size, yaw, tint and prototype follow from a tree's position. A lone tree stands at the origin, unchanged.
void plant(std::span<const PlantingOrder> orders, std::optional<float> size_m, uint64_t seed);

}  // namespace forestlod
