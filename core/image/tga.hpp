#pragma once

#include <optional>
#include <string_view>

#include "core/image/image.hpp"

// Truevision TGA: true-colour, grey or colour-mapped, plain or run-length encoded.

namespace forestlod {

/// Nothing unless `bytes` start with a header that makes sense. The format has no signature.
std::optional<glm::ivec2> tga_size(std::string_view bytes);

/// Fills `image`, which has that size. Throws InputError, starting with `source`, where the rest is damaged.
void decode_tga(std::string_view bytes, std::string_view source, Image8& image);

}  // namespace forestlod
