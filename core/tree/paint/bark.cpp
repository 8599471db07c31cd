#include "core/tree/paint/canvas.hpp"
#include "core/tree/paint/noise.hpp"
#include "core/tree/paint/paint.hpp"

namespace forestlod {
namespace {

constexpr int bark_width_px = 256;

struct BarkPoint {
  /// 1 gives the crack's colour.
  float crack = 0;
  /// Multiplies the bark's colour.
  glm::vec3 tone{1};
};

/// Long ridges that braid, broken by short cross cracks, with a bloom of algae.
struct Furrowed {
  TilingNoise ridges{13, 4, 1};
  TilingNoise blocks{9, 26, 2};
  TilingNoise warp{9, 14, 3};
  TilingNoise grain{90, 70, 4};
  TilingNoise stains{3, 4, 5};

  BarkPoint at(glm::vec2 uv) const {
    const glm::vec3 fine = grain.smooth(uv);
    const glm::vec3 coarse = warp.smooth(uv);
    const glm::vec2 warped = uv + glm::vec2(coarse) * glm::vec2(0.045F, 0.02F) + glm::vec2(fine) * 0.01F;
    const TilingNoise::Cell ridge = ridges.cell(warped);
    const TilingNoise::Cell block = blocks.cell(warped);
    const float furrow = 1 - glm::smoothstep(0.0F, 0.36F, ridge.border);
    const float cross_crack = 0.4F * (1 - glm::smoothstep(0.0F, 0.14F, block.border));
    const glm::vec3 algae = glm::vec3(-0.13F, 0.04F, -0.16F) * stains.smooth(uv).x;
    return {std::max(furrow, cross_crack), 0.92F + 0.16F * block.tone + 0.28F * fine.z + 0.12F * coarse.z + algae};
  }
};

/// Pale skin with rows of small pores, and dark scars where branches fell.
struct Smooth {
  TilingNoise scars{3, 7, 6};
  TilingNoise pores{12, 64, 7};
  TilingNoise bands{3, 36, 8};
  TilingNoise grain{48, 130, 9};
  TilingNoise stains{4, 5, 10};

  BarkPoint at(glm::vec2 uv) const {
    const glm::vec3 fine = grain.smooth(uv);
    const glm::vec3 band = bands.smooth(uv);
    const TilingNoise::Cell scar = scars.cell(uv + glm::vec2(fine) * glm::vec2(0.04F, 0.008F));
    const glm::vec2 arched = glm::abs(scar.to_site - glm::vec2(0, 0.5F * scar.to_site.x * scar.to_site.x));
    const float scar_size = std::max(scar.tone - 0.3F, 0.0F) * 0.85F;
    const float in_scar = glm::smoothstep(0.0F, 0.14F, scar_size - arched.x - 2.6F * arched.y);
    const TilingNoise::Cell pore = pores.cell(uv);
    const float in_pore = glm::smoothstep(0.0F, 0.2F, 0.4F * pore.tone + 0.3F * band.y - glm::length(pore.to_site));
    const glm::vec3 stain = glm::vec3(0.14F, 0.1F, 0.22F) * stains.smooth(uv).x;
    return {std::max(0.95F * in_scar, 0.55F * in_pore), 1 + 0.13F * band.x + 0.07F * fine.z + stain};
  }
};

/// Tall plates between deep cracks, each flaking into scales.
struct Plates {
  TilingNoise plates{8, 5, 11};
  TilingNoise scales{17, 24, 12};
  TilingNoise warp{10, 22, 13};
  TilingNoise grain{70, 110, 14};

  BarkPoint at(glm::vec2 uv) const {
    const glm::vec3 fine = grain.smooth(uv);
    const glm::vec3 coarse = warp.smooth(uv);
    const glm::vec2 warped = uv + glm::vec2(coarse) * 0.035F + glm::vec2(fine) * 0.01F;
    const TilingNoise::Cell plate = plates.cell(warped);
    const TilingNoise::Cell scale = scales.cell(warped);
    const float crack = 0.9F * (1 - glm::smoothstep(0.02F, 0.17F + 0.16F * coarse.z, plate.border));
    const float flake = 0.3F * (1 - glm::smoothstep(0.0F, 0.14F, scale.border));
    const glm::vec3 weathering = glm::vec3(0.1F, 0.18F, 0.3F) * (scale.tone - 0.5F);
    return {std::max(crack, flake), 0.92F + 0.16F * plate.tone + 0.16F * fine.z + weathering};
  }
};

Image8 paint_pattern(const BarkLook& bark, const auto& pattern) {
  return paint_pixels(bark_width_px, 2 * bark_width_px, [&](glm::vec2 uv) {
    const BarkPoint point = pattern.at(uv);
    return glm::vec4(glm::mix(bark.colour_srgb * point.tone, bark.crack_colour_srgb, point.crack), 1);
  });
}

}  // namespace

Image8 paint_bark(const BarkLook& bark) {
  switch (bark.style) {
    case BarkStyle::smooth:
      return paint_pattern(bark, Smooth{});
    case BarkStyle::plates:
      return paint_pattern(bark, Plates{});
    case BarkStyle::furrowed:
      break;
  }
  return paint_pattern(bark, Furrowed{});
}

}  // namespace forestlod
