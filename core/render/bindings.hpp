#pragma once

#include <cstdint>

/// The binding numbers in shaders/common, which but for the pose are the same on both APIs.
namespace forestlod::binding {

inline constexpr uint32_t frame = 0;
inline constexpr uint32_t fragment_counts = 1;
inline constexpr uint32_t crown = 2;
inline constexpr uint32_t albedo = 3;
inline constexpr uint32_t normal = 4;
inline constexpr uint32_t depth = 5;
/// Storage buffers, for a technique's own use, up to the pose.
inline constexpr uint32_t first_storage = 6;
inline constexpr uint32_t pose = 16;
inline constexpr uint32_t pose_on_gl = 7;
/// These and all that follow are textures.
inline constexpr uint32_t leaves_left = 17;
inline constexpr uint32_t bare_wood = 18;
/// The harness binds these two for every lit pass.
inline constexpr uint32_t canopy = 19;
inline constexpr uint32_t shadow_maps = 20;
inline constexpr uint32_t count = 21;

/// The table of pushes is a storage buffer.
inline constexpr uint32_t pushes = 26;
inline constexpr uint32_t pushes_on_gl = 5;
/// Only while the bodies are drawn.
inline constexpr uint32_t limbs = first_storage;
/// Only while the ground is drawn.
inline constexpr uint32_t ground_grain = albedo;
inline constexpr uint32_t ground_mottle = normal;

}  // namespace forestlod::binding
