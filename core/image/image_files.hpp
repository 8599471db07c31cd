#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/image/image.hpp"

namespace forestlod {

/// PNG, JPEG or TGA, told by content. Throws InputError, starting with `source`, when it is none of them, damaged or
/// too large.
Image8 decode_image(std::string_view bytes, std::string_view source);
Image8 read_image(const std::filesystem::path& file);

/// Throws as `decode_image` would, if the start of a file shows that its image is too large.
void refuse_large_image(std::string_view first_bytes, std::string_view source);

/// A PNG at 16 bits a channel, whatever its own depth.
Image<glm::u16vec4> decode_deep_png(std::string_view bytes, std::string_view source, int64_t max_pixels);

std::string encode_png(const Image8& image);
void write_png(const std::filesystem::path& file, const Image8& image);

}  // namespace forestlod
