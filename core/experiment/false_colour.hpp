#pragma once

#include "core/experiment/pictures.hpp"
#include "core/image/image.hpp"

// Measurements as pictures.

namespace forestlod {

/// The colour that `error_picture` and `overdraw_picture` give to a value from 0 to 1.
Rgba8 heat(float value);
/// Of leaves in `level_picture`.
Rgba8 level_colour(size_t level);
inline constexpr size_t level_colour_count = 8;

/// From black at 0, through purple and orange, to pale yellow at 1.
Image8 error_picture(const Image8& reference, const Image8& test);

/// The same ramp, from 0 to 64 fragments on a logarithmic scale.
Image8 overdraw_picture(const Image<uint32_t>& fragments);

/// Level 0 is red, then orange, yellow, green, cyan, blue, violet and white. Wood is darker than leaves.
Image8 level_picture(const Image8& survey);

/// Where `overdraw_picture` puts this many fragments on the ramp.
float overdraw_heat(uint32_t fragments);

struct Drawn;

/// Whether `shown_picture` reads the counts. If not, it reads the picture, and for Show::error the reference.
inline bool shows_counts(Show show) { return show == Show::lod || show == Show::overdraw; }
Image8 shown_picture(Show show, const Drawn& drawn);

}  // namespace forestlod
