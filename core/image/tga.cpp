#include "core/image/tga.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/base/error.hpp"

namespace forestlod {
namespace {

constexpr size_t header_bytes = 18;

enum Kind : unsigned { mapped = 1, true_colour = 2, grey = 3 };

/// Little-endian, of up to four bytes.
unsigned number_in(std::string_view bytes) {
  unsigned number = 0;
  for (size_t i = bytes.size(); i-- > 0;) number = number << 8 | static_cast<uint8_t>(bytes[i]);
  return number;
}

bool is_colour_depth(unsigned bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; }
size_t bytes_of(unsigned bits) { return (bits + 7) / 8; }

struct Header {
  explicit Header(std::string_view bytes)
      : id_bytes(number_in(bytes.substr(0, 1))),
        has_map(number_in(bytes.substr(1, 1))),
        kind(number_in(bytes.substr(2, 1)) & ~8U),
        in_runs((bytes[2] & 8) != 0),
        first_entry(number_in(bytes.substr(3, 2))),
        entries(has_map * number_in(bytes.substr(5, 2))),
        entry_bits(number_in(bytes.substr(7, 1))),
        size(number_in(bytes.substr(12, 2)), number_in(bytes.substr(14, 2))),
        bits(number_in(bytes.substr(16, 1))),
        layout(number_in(bytes.substr(17, 1))) {}

  bool makes_sense() const {
    if (has_map > 1 || (has_map == 1 && !is_colour_depth(entry_bits)) || size.x == 0 || size.y == 0) return false;
    if (kind == true_colour) return is_colour_depth(bits);
    return (kind == grey || (kind == mapped && has_map == 1)) && (bits == 8 || bits == 16);
  }
  bool declares_alpha() const { return (layout & 15) != 0; }
  bool starts_at_right() const { return (layout & 16) != 0; }
  bool starts_at_top() const { return (layout & 32) != 0; }

  unsigned id_bytes, has_map, kind;
  bool in_runs;
  unsigned first_entry, entries, entry_bits;
  glm::ivec2 size;
  unsigned bits, layout;
};

Rgba8 colour_of(std::string_view bytes) {
  const unsigned value = number_in(bytes);
  if (bytes.size() > 2) return {value >> 16, value >> 8, value, bytes.size() == 4 ? value >> 24 : 255};
  const auto channel = [&](int shift) { return ((value >> shift & 31) * 255 + 15) / 31; };
  return {channel(10), channel(5), channel(0), (value >> 15) * 255};
}

}  // namespace

std::optional<glm::ivec2> tga_size(std::string_view bytes) {
  if (bytes.size() < header_bytes) return std::nullopt;
  const Header header(bytes);
  return header.makes_sense() ? std::optional(header.size) : std::nullopt;
}

void decode_tga(std::string_view bytes, std::string_view source, Image8& image) {
  const Header header(bytes);
  const auto take = [&](size_t count) {
    if (count > bytes.size()) throw InputError(fmt::format("{}: damaged TGA: the file is cut off", source));
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
  };
  take(header_bytes + header.id_bytes);
  std::vector<Rgba8> palette(header.entries);
  for (Rgba8& entry : palette) entry = colour_of(take(bytes_of(header.entry_bits)));
  const auto take_pixel = [&]() -> Rgba8 {
    const std::string_view pixel = take(bytes_of(header.bits));
    if (header.kind == true_colour) return colour_of(pixel);
    const unsigned value = number_in(pixel);
    if (header.kind == grey) return {value, value, value, pixel.size() == 2 ? value >> 8 : 255};
    if (value - header.first_entry >= palette.size())
      throw InputError(fmt::format("{}: damaged TGA: a pixel is not in its colour map", source));
    return palette[value - header.first_entry];
  };

  for (std::span<Rgba8> rest = image.pixels; !rest.empty();) {
    const unsigned packet = header.in_runs ? number_in(take(1)) : 0;
    const auto run = rest.first(header.in_runs ? std::min<size_t>((packet & 127) + 1, rest.size()) : rest.size());
    if (packet > 127) {
      std::ranges::fill(run, take_pixel());
    } else {
      std::ranges::generate(run, take_pixel);
    }
    rest = rest.subspan(run.size());
  }
  const auto row = [&](int y) { return std::span(&image.at(0, y), static_cast<size_t>(image.width)); };
  for (int y = 0; y < image.height; ++y) {
    if (!header.starts_at_top() && y < image.height / 2) std::ranges::swap_ranges(row(y), row(image.height - 1 - y));
    if (header.starts_at_right()) std::ranges::reverse(row(y));
  }
  // Some painters write an alpha without declaring it, and others pad each pixel with zeros.
  if (!header.declares_alpha() && std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == 0; })) {
    for (Rgba8& pixel : image.pixels) pixel.a = 255;
  }
}

}  // namespace forestlod
