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
  /// In texels.
  float height = 0;
};

/// Long ridges that braid, broken by short cross cracks, with a bloom of algae.
struct Furrowed {
  TilingNoise ridges{13, 4, 1};
  /// Slides the ridges up and down, so that their ends do not line up in bands.
  TilingNoise stagger{9, 2, 25};
  TilingNoise blocks{9, 26, 2};
  TilingNoise warp{9, 14, 3};
  TilingNoise grain{90, 70, 4};
  TilingNoise stains{3, 4, 5};

  BarkPoint at(glm::vec2 uv) const {
    const glm::vec3 fine = grain.smooth(uv);
    const glm::vec3 coarse = warp.smooth(uv);
    const glm::vec2 warped = uv + glm::vec2(coarse) * glm::vec2(0.045F, 0.02F) + glm::vec2(fine) * 0.01F;
    const TilingNoise::Cell ridge = ridges.cell(warped + glm::vec2(0, 0.3F * stagger.smooth(uv).x));
    const TilingNoise::Cell block = blocks.cell(warped);
    const float furrow = 1 - glm::smoothstep(0.0F, 0.36F, ridge.border);
    const float cross_crack = 0.4F * (1 - glm::smoothstep(0.0F, 0.14F, block.border));
    const glm::vec3 algae = glm::vec3(-0.13F, 0.04F, -0.16F) * stains.smooth(uv).x;
    return {std::max(furrow, cross_crack), 0.92F + 0.16F * block.tone + 0.28F * fine.z + 0.12F * coarse.z + algae,
            -6 * furrow - 3 * cross_crack + fine.z};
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
    return {std::max(0.95F * in_scar, 0.55F * in_pore), 1 + 0.13F * band.x + 0.07F * fine.z + stain,
            1.5F * in_scar + 0.6F * in_pore + band.x + 0.3F * fine.z};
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
    return {std::max(crack, flake), 0.92F + 0.16F * plate.tone + 0.16F * fine.z + weathering,
            -4 * crack - 3 * flake + 0.6F * fine.z};
  }
};

/// Chalk-white paper with dark dashes across it, and black, rough patches.
struct Birch {
  TilingNoise patches{4, 9, 15};
  TilingNoise dashes{6, 56, 16};
  TilingNoise bands{2, 22, 17};
  TilingNoise grain{26, 120, 18};

  BarkPoint at(glm::vec2 uv) const {
    const glm::vec3 fine = grain.smooth(uv);
    const glm::vec3 band = bands.smooth(uv);
    const TilingNoise::Cell patch = patches.cell(uv + glm::vec2(fine) * glm::vec2(0.11F, 0.008F));
    const float patch_depth =
        0.85F * (patch.tone - 0.3F) - std::abs(patch.to_site.x) - 1.3F * std::abs(patch.to_site.y);
    const float in_patch = glm::smoothstep(0.0F, 0.1F, patch_depth);
    const TilingNoise::Cell dash = dashes.cell(uv);
    const float dash_depth = 0.45F * dash.tone + 0.3F * band.y - glm::length(dash.to_site * glm::vec2(1, 1.6F));
    const float in_dash = glm::smoothstep(0.0F, 0.15F, dash_depth);
    const glm::vec3 peeled = glm::vec3(0.06F, 0.13F, 0.2F) * std::min(band.x, 0.0F);
    return {std::max(in_patch * (0.92F + 0.16F * fine.z), 0.7F * in_dash), 1 + 0.06F * fine.z + peeled,
            in_patch * (2 * fine.z - 1.5F) + 0.6F * in_dash + band.x};
  }
};

/// Small, thin scales, each lifting at its lower edge.
struct Scaly {
  TilingNoise scales{15, 22, 19};
  TilingNoise grain{56, 90, 20};
  TilingNoise stains{4, 6, 21};

  BarkPoint at(glm::vec2 uv) const {
    const glm::vec3 fine = grain.smooth(uv);
    const TilingNoise::Cell scale = scales.cell(uv + glm::vec2(fine) * 0.018F);
    const float edge = 1 - glm::smoothstep(0.0F, 0.2F, scale.border);
    const float lift = 0.5F - scale.to_site.y;
    const glm::vec3 lichen = glm::vec3(0.06F, 0.2F, 0.22F) * (stains.smooth(uv).x + 0.6F * scale.tone - 0.3F);
    return {edge * (0.4F + 0.4F * lift), 0.86F + 0.14F * scale.tone + 0.14F * lift + 0.16F * fine.z + lichen,
            (1 - edge) * (1 + 2.5F * lift) + 0.5F * fine.z};
  }
};

/// Rings where fronds fell, over upright fibres.
struct Palm {
  static constexpr float rings = 12;
  TilingNoise warp{3, 12, 22};
  TilingNoise fibres{100, 20, 23};
  TilingNoise stains{5, 7, 24};

  BarkPoint at(glm::vec2 uv) const {
    const glm::vec3 fibre = fibres.smooth(uv);
    const float in_ring = glm::fract(uv.y * rings + 0.45F * warp.smooth(uv).x + 0.06F * fibre.y + 0.5F);
    const float swell = glm::smoothstep(0.0F, 0.3F, in_ring) * glm::smoothstep(0.0F, 0.12F, 1 - in_ring);
    const float split = glm::smoothstep(0.25F, 0.5F, fibre.z);
    return {std::max(0.8F * (1 - swell), 0.4F * split),
            glm::vec3(0.9F + 0.2F * in_ring + 0.16F * fibre.x + 0.16F * stains.smooth(uv).x),
            4 * swell - split + 0.6F * fibre.x};
  }
};

Painting paint_pattern(const BarkLook& bark, const auto& pattern) {
  return paint_relief(bark_width_px, 2 * bark_width_px, Wrap::repeat, [&](glm::vec2 uv) {
    const BarkPoint point = pattern.at({uv.x, 1 - uv.y});  // Patterns count up the stem.
    return Relief{glm::mix(bark.colour_srgb * point.tone, bark.crack_colour_srgb, point.crack), point.height};
  });
}

}  // namespace

Painting paint_bark(const BarkLook& bark) {
  switch (bark.style) {
    case BarkStyle::smooth:
      return paint_pattern(bark, Smooth{});
    case BarkStyle::plates:
      return paint_pattern(bark, Plates{});
    case BarkStyle::birch:
      return paint_pattern(bark, Birch{});
    case BarkStyle::scaly:
      return paint_pattern(bark, Scaly{});
    case BarkStyle::palm:
      return paint_pattern(bark, Palm{});
    case BarkStyle::furrowed:
      break;
  }
  return paint_pattern(bark, Furrowed{});
}

}  // namespace forestlod
