#pragma once

#include <cstddef>
#include <string_view>

// What one model file may hold. docs/models.md states these.

namespace forestlod {

inline constexpr size_t max_model_bytes = size_t{4} << 30;
/// With every instance and every LOD counted.
inline constexpr size_t max_model_triangles = 50'000'000;
/// It also bounds instances.
inline constexpr size_t max_model_leaves = 10'000'000;
inline constexpr size_t max_node_depth = 256;
inline constexpr size_t max_authored_levels = 16;

/// Throws InputError, starting with `source`, if `count` is over `limit`. `things` is their name.
void check_model_limit(size_t count, size_t limit, std::string_view things, std::string_view source);
void check_node_depth(size_t depth, std::string_view source);

}  // namespace forestlod
