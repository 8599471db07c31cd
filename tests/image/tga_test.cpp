#include <gmock/gmock.h>

#include "core/image/image_files.hpp"
#include "tests/support/files.hpp"

namespace forestlod {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Rgba8 red{255, 0, 0, 255};
const Rgba8 green{0, 255, 0, 255};
const Rgba8 blue{0, 0, 255, 255};
const Rgba8 white{255};

/// Of 2 x 2 pixels, with a one-byte id. A colour map has three entries of 24 bits, numbered from 5.
std::string tga(int kind, int bits, int layout, std::initializer_list<int> data) {
  const int mapped = kind % 8 == 1 ? 1 : 0;
  std::string bytes;
  for (const auto& part :
       {{1, mapped, kind, 5, 0, 3 * mapped, 0, 24, 0, 0, 0, 0, 2, 0, 2, 0, bits, layout, 99}, data}) {
    for (const int byte : part) bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::vector<Rgba8> pixels_of(const std::string& bytes) { return decode_image(bytes, "leaf").pixels; }

TEST(Tga, StartsInTheCornerThatItsHeaderNames) {
  const auto from = [](int layout) {
    return pixels_of(tga(2, 24, layout, {0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255}));
  };
  EXPECT_THAT(from(0), ElementsAre(blue, white, red, green));
  EXPECT_THAT(from(16), ElementsAre(white, blue, green, red));
  EXPECT_THAT(from(32), ElementsAre(red, green, blue, white));
}

TEST(Tga, HasEveryKindOfPixel) {
  const Rgba8 faint{3, 2, 1, 4};
  EXPECT_THAT(pixels_of(tga(10, 32, 40, {130, 1, 2, 3, 4, 0, 0, 0, 255, 255})), ElementsAre(faint, faint, faint, red));
  EXPECT_THAT(pixels_of(tga(2, 16, 32, {0, 0x7C, 0xE0, 3, 31, 0, 0xFF, 0x7F})), ElementsAre(red, green, blue, white));
  EXPECT_THAT(pixels_of(tga(11, 8, 32, {131, 70})), testing::Each(Rgba8(70, 70, 70, 255)));
  EXPECT_THAT(pixels_of(tga(11, 16, 40, {131, 70, 9})), testing::Each(Rgba8(70, 70, 70, 9)));
  EXPECT_THAT(pixels_of(tga(1, 8, 32, {0, 0, 255, 0, 255, 0, 255, 0, 0, 7, 6, 5, 5})),
              ElementsAre(blue, green, red, red));
}

TEST(Tga, AnAlphaThatIsNotDeclaredCountsUnlessItIsAllZero) {
  EXPECT_THAT(pixels_of(tga(10, 32, 0, {131, 0, 0, 255, 0})), testing::Each(red));
  EXPECT_THAT(pixels_of(tga(10, 32, 0, {131, 0, 0, 255, 7})), testing::Each(Rgba8(255, 0, 0, 7)));
}

TEST(Tga, RefusesWhatIsCutOffDamagedOrTooLarge) {
  const auto error_of = [](const std::string& bytes) { return input_error_of([&] { pixels_of(bytes); }); };
  std::string bytes = tga(9, 8, 0, {0, 0, 255, 0, 255, 0, 255, 0, 0, 129, 5, 1, 6, 7});
  EXPECT_EQ(error_of(bytes), "no error");
  for (size_t size = 0; size < bytes.size(); ++size) EXPECT_THAT(error_of(bytes.substr(0, size)), HasSubstr("leaf: "));
  bytes.back() = 4;
  EXPECT_THAT(error_of(bytes), HasSubstr("not in its colour map"));
  bytes[13] = 0x7F;
  EXPECT_THAT(error_of(bytes), HasSubstr("32514 x 2 pixels is too large"));
}

}  // namespace
}  // namespace forestlod
