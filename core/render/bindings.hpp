#pragma once

#include <cstdint>

/// The binding numbers in shaders/common, which are the same on both APIs.
namespace forestlod::binding {

inline constexpr uint32_t frame = 0;
inline constexpr uint32_t fragment_counts = 1;
inline constexpr uint32_t crown = 2;
inline constexpr uint32_t albedo = 3;
inline constexpr uint32_t normal = 4;
inline constexpr uint32_t depth = 5;
/// Storage buffers, for a technique's own use.
inline constexpr uint32_t first_storage = 6;
inline constexpr uint32_t count = 16;

}  // namespace forestlod::binding
