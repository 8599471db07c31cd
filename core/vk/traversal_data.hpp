#pragma once

#include "core/base/glsl.hpp"
#include "core/render/bindings.hpp"

namespace forestlod {

namespace glsl {
using glm::exp2;
#include "shaders/common/traversal/cluster_data.glsl"
#include "shaders/common/traversal/data.glsl"
static_assert(sizeof(Cluster) == 32 && sizeof(ClusterVertex) == 20 && sizeof(ClusterRow) == 64 && sizeof(Item) == 16);
static_assert(sizeof(Queue) == 64 && sizeof(TraversalPass) == 64 && sizeof(PyramidHeader) == 336);
}  // namespace glsl

/// As shaders/common/traversal/ numbers them.
namespace binding {
inline constexpr uint32_t queues = first_storage;
inline constexpr uint32_t queue_items = 7;
inline constexpr uint32_t trees = 8;
inline constexpr uint32_t tree_stands = 9;
inline constexpr uint32_t crowns = 10;
inline constexpr uint32_t pyramid = 11;
inline constexpr uint32_t cluster_rows = 12;
inline constexpr uint32_t clusters = 13;
inline constexpr uint32_t eyes = 15;
/// For a technique's own table, with a row for each stand.
inline constexpr uint32_t stands = 14;
/// Its other arrays have this and those that follow, up to `pushes`.
inline constexpr uint32_t first_array = count;
inline constexpr uint32_t visibility = pushes + 1;
/// The harness binds it in a frame that counts.
inline constexpr uint32_t computed_triangles = pushes + 2;
inline constexpr uint32_t vulkan_count = pushes + 3;
}  // namespace binding

inline uint32_t divide_up(uint32_t value, uint32_t step) { return (value + step - 1) / step; }

}  // namespace forestlod
