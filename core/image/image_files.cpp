#include "core/image/image_files.hpp"

#include <fmt/format.h>
#include <png.h>
#include <turbojpeg.h>

#include <bit>
#include <csetjmp>
#include <cstring>
#include <memory>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/image/tga.hpp"

namespace forestlod {
namespace {

constexpr int64_t max_side = 16384;
constexpr int64_t max_image_pixels = int64_t{8192} * 8192;

/// Twice what the largest image takes at 16 bits a channel.
constexpr uintmax_t max_file_bytes = uintmax_t{1} << 30;
constexpr std::string_view png_signature = "\x89PNG";
constexpr std::string_view jpeg_signature = "\xFF\xD8";

void check_size(int64_t width, int64_t height, std::string_view source, int64_t max_pixels = max_image_pixels) {
  if (width > max_side || height > max_side || width * height > max_pixels) {
    throw InputError(fmt::format("{}: {} x {} pixels is too large; scale it down to at most {} a side and {} in all",
                                 source, width, height, max_side, max_pixels));
  }
}

template <class Pixel>
Image<Pixel> allocate_image(int64_t width, int64_t height, std::string_view source, int64_t max_pixels) {
  check_size(width, height, source, max_pixels);
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// libpng's full interface, since its simplified one applies gamma chunks, which would change opacity maps.
template <class Pixel>
class PngReader {
 public:
  PngReader(std::string_view bytes, std::string_view source) : rest_(bytes), source_(source) {
    png_set_read_fn(png_, this, read_bytes);
  }
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  Image<Pixel> read(int64_t max_pixels) {
    // The jump may skip no destructor, so all that has one is a member.
    if (setjmp(png_jmpbuf(png_)) != 0) throw InputError(fmt::format("{}: damaged PNG: {}", source_, error_));
    png_read_info(png_, info_);
    image_ =
        allocate_image<Pixel>(png_get_image_width(png_, info_), png_get_image_height(png_, info_), source_, max_pixels);
    png_set_expand(png_);
    if constexpr (std::is_same_v<Pixel, Rgba8>) {
      png_set_scale_16(png_);
    } else {
      static_assert(std::endian::native == std::endian::little);
      png_set_expand_16(png_);
      png_set_swap(png_);
    }
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
    for (int passes = png_set_interlace_handling(png_); passes > 0; --passes) {
      for (int y = 0; y < image_.height; ++y)
        png_read_row(png_, reinterpret_cast<png_bytep>(&image_.at(0, y)), nullptr);
    }
    png_read_end(png_, nullptr);
    return std::move(image_);
  }

 private:
  static void read_bytes(png_structp png, png_bytep into, size_t count) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "the file is cut off");
    std::memcpy(into, rest.data(), count);
    rest.remove_prefix(count);
  }
  static void fail(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  std::string_view rest_;
  std::string_view source_;
  std::string error_;
  Image<Pixel> image_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

using JpegDecoder = std::unique_ptr<void, decltype(&tj3Destroy)>;

Image8 decode_jpeg(std::string_view bytes, std::string_view source) {
  const JpegDecoder decoder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  const auto check = [&](bool good) {
    if (!good) throw InputError(fmt::format("{}: damaged JPEG: {}", source, tj3GetErrorStr(decoder.get())));
  };
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  // A cut-off file is only a warning to libjpeg.
  tj3Set(decoder.get(), TJPARAM_STOPONWARNING, 1);
  tj3Set(decoder.get(), TJPARAM_SCANLIMIT, 500);
  check(tj3DecompressHeader(decoder.get(), data, bytes.size()) == 0 && tj3Get(decoder.get(), TJPARAM_JPEGWIDTH) > 0);
  Image8 image = allocate_image<Rgba8>(tj3Get(decoder.get(), TJPARAM_JPEGWIDTH),
                                       tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT), source, max_image_pixels);
  check(tj3Decompress8(decoder.get(), data, bytes.size(), &image.at(0, 0).r, 0, TJPF_RGBA) == 0);
  return image;
}

}  // namespace

Image8 decode_image(std::string_view bytes, std::string_view source) {
  if (bytes.starts_with(png_signature)) return PngReader<Rgba8>(bytes, source).read(max_image_pixels);
  if (bytes.starts_with(jpeg_signature)) return decode_jpeg(bytes, source);
  const std::optional<glm::ivec2> size = tga_size(bytes);
  if (!size) throw InputError(fmt::format("{}: not a PNG, JPEG or TGA image; save it as one of those", source));
  Image8 image = allocate_image<Rgba8>(size->x, size->y, source, max_image_pixels);
  decode_tga(bytes, source, image);
  return image;
}

void refuse_large_image(std::string_view first_bytes, std::string_view source) {
  const auto* data = reinterpret_cast<const unsigned char*>(first_bytes.data());
  // A PNG's first chunk starts with its width and height.
  if (first_bytes.starts_with(png_signature) && first_bytes.size() >= 24) {
    check_size(png_get_uint_32(data + 16), png_get_uint_32(data + 20), source);
  } else if (first_bytes.starts_with(jpeg_signature)) {
    const JpegDecoder decoder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    if (tj3DecompressHeader(decoder.get(), data, first_bytes.size()) == 0)
      check_size(tj3Get(decoder.get(), TJPARAM_JPEGWIDTH), tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT), source);
  } else if (const auto size = tga_size(first_bytes)) {
    check_size(size->x, size->y, source);
  }
}

Image<glm::u16vec4> decode_deep_png(std::string_view bytes, std::string_view source, int64_t max_pixels) {
  return PngReader<glm::u16vec4>(bytes, source).read(max_pixels);
}

Image8 read_image(const std::filesystem::path& file) {
  std::error_code unreadable;
  if (const uintmax_t bytes = file_size(file, unreadable); !unreadable && bytes > max_file_bytes) {
    throw InputError(fmt::format("{}: larger than the limit of 1 GiB for an image; scale it down", file.string()));
  }
  return decode_image(read_file(file), file.string());
}

std::string encode_png(const Image8& image) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.width),
                .height = static_cast<png_uint_32>(image.height),
                .format = PNG_FORMAT_RGBA,
                .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error(fmt::format("cannot encode a PNG: {}", static_cast<const char*>(png.message)));
  }
  bytes.resize(size);
  return bytes;
}

void write_png(const std::filesystem::path& file, const Image8& image) { write_file(file, encode_png(image)); }

}  // namespace forestlod
