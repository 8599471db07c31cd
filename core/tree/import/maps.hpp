#pragma once

#include "core/image/image.hpp"

// Operations on a model's images, before they become textures.

namespace forestlod {

/// By bilinear filtering, which suits only a larger size.
Image8 enlarged(const Image8& image, glm::ivec2 size, Wrap wrap);

/// The result has the finer size of the two. A map with no alpha of its own gives its grey.
Image8 with_opacity(const Image8& colour, const Image8& opacity, Wrap wrap);

/// Moves the alpha `cutoff` to `alpha_cutoff`, and keeps 0 and 1.
void move_cutoff(Image8& image, float cutoff);

/// Linear, and weighted by alpha.
glm::vec3 mean_colour(const Image8& image);

/// Whether most of what is not black holds unit vectors that point out of the picture, as a grey height map does not.
bool is_normal_map(const Image8& image);

/// Multiplies the slopes by `strength`. A texel that points into the surface, as an unpainted one does, becomes flat.
void scale_normals(Image8& normals, float strength);

enum class Channel { red, alpha, brightest };

Image<uint8_t> channel_of(const Image8& image, Channel channel, float factor);

}  // namespace forestlod
