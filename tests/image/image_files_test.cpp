#include "core/image/image_files.hpp"

#include <gmock/gmock.h>
#include <png.h>
#include <rapidcheck.h>
#include <turbojpeg.h>

#include <array>

#include "core/image/flip.hpp"
#include "tests/image/paint.hpp"
#include "tests/support/files.hpp"

namespace forestlod {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const Image8 ramp = paint(40, 24, [](int x, int y) { return Rgba8(x * 5, y * 8, 90, 255); });

std::string jpeg_of(const Image8& image, bool progressive) {
  tjhandle encoder = tj3Init(TJINIT_COMPRESS);
  tj3Set(encoder, TJPARAM_QUALITY, 95);
  tj3Set(encoder, TJPARAM_SUBSAMP, TJSAMP_444);
  tj3Set(encoder, TJPARAM_PROGRESSIVE, progressive ? 1 : 0);
  unsigned char* data = nullptr;
  size_t size = 0;
  tj3Compress8(encoder, &image.at(0, 0).r, image.width, 0, image.height, TJPF_RGBA, &data, &size);
  std::string bytes(reinterpret_cast<const char*>(data), size);
  tj3Free(data);
  tj3Destroy(encoder);
  return bytes;
}

std::string error_decoding(std::string_view bytes) {
  return input_error_of([&] { decode_image(bytes, "leaf"); });
}

TEST(ImageFiles, PngKeepsEveryByte) {
  const TempFolder folder;
  EXPECT_TRUE(rc::check([&](uint64_t seed) {
    const Image8 image = noise_image(*rc::gen::inRange(1, 40), *rc::gen::inRange(1, 40), seed);
    write_png(folder.path() / "a.png", image);
    const Image8 read = read_image(folder.path() / "a.png");
    RC_ASSERT(read.width == image.width && read.pixels == image.pixels);
  }));
}

TEST(ImageFiles, SixteenBitGreyIsReadAsStoredWhateverItsGammaChunk) {
  png_image png{.version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = PNG_FORMAT_LINEAR_Y};
  const std::array<uint16_t, 2> greys{64 * 257, 65535};
  std::string bytes(1000, '\0');
  png_alloc_size_t size = bytes.size();
  ASSERT_NE(png_image_write_to_memory(&png, bytes.data(), &size, 0, greys.data(), 0, nullptr), 0);
  EXPECT_EQ(decode_image(bytes, "grey").pixels, (std::vector{Rgba8(64, 64, 64, 255), Rgba8(255)}));
}

TEST(ImageFiles, ReadBaselineAndProgressiveJpeg) {
  for (const bool progressive : {false, true}) {
    const Image8 read = decode_image(jpeg_of(ramp, progressive), "ramp");
    EXPECT_GT(psnr(ramp, read), 40);
    EXPECT_EQ(read.at(3, 3).a, 255);
  }
}

TEST(ImageFiles, AFileCutOffAnywhereIsAnError) {
  for (const std::string& bytes : {encode_png(ramp), jpeg_of(ramp, false), jpeg_of(ramp, true)}) {
    for (size_t size = 0; size < bytes.size(); ++size) {
      ASSERT_THAT(error_decoding(bytes.substr(0, size)), StartsWith("leaf: ")) << size << " of " << bytes.size();
    }
  }
  EXPECT_THAT(error_decoding("GIF89a"), HasSubstr("not a PNG, JPEG or TGA"));
}

TEST(ImageFiles, TheSizeLimitIsCheckedFromTheHeader) {
  std::string jpeg = jpeg_of(ramp, false);
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, 4, '\x30');
  EXPECT_THAT(error_decoding(jpeg), HasSubstr("12336 x 12336 pixels is too large"));
  EXPECT_THAT(error_decoding(encode_png(Image8(20000, 1))), HasSubstr("20000 x 1 pixels is too large"));
}

}  // namespace
}  // namespace forestlod
