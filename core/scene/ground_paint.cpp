#include "core/scene/ground_paint.hpp"

#include "core/base/random.hpp"
#include "core/image/sampling.hpp"
#include "core/scene/field.hpp"
#include "core/tree/paint/noise.hpp"

namespace forestlod::glsl {
#include "shaders/common/ground_paint.glsl"
}  // namespace forestlod::glsl

namespace forestlod {
namespace {

constexpr int side = glsl::ground_pattern_texels;
using Pattern = Image<glm::vec4>;

glm::vec2 uv_of(int x, int y) { return (glm::vec2(x, y) + 0.5F) / float{side}; }

float tiling_noise(glm::vec2 uv, uint32_t cells, uint32_t seed, int octaves, float gain) {
  return fractal_noise(uv * static_cast<float>(cells), seed, octaves, gain, cells);
}

/// Calls `paint(texel, place, cover)` over a pointed oval, in texels. `place` runs from -1 to 1 along and across it.
void stamp(Pattern& pattern, glm::vec2 centre, float angle, glm::vec2 radii, auto paint) {
  const glm::vec2 along{std::cos(angle), std::sin(angle)};
  const glm::ivec2 reach(glm::abs(along) * radii.x + radii.y + 1.5F);
  const glm::ivec2 middle(centre);
  for (int y = middle.y - reach.y; y <= middle.y + reach.y; ++y) {
    for (int x = middle.x - reach.x; x <= middle.x + reach.x; ++x) {
      const glm::vec2 offset = glm::vec2(x, y) - centre;
      const glm::vec2 place = glm::vec2(glm::dot(offset, along), offset.y * along.x - offset.x * along.y) / radii;
      const float cover = std::min((1 - place.x * place.x - std::abs(place.y)) * radii.y + 0.5F, 1.0F);
      if (cover > 0 && std::abs(place.x) < 1) paint(pattern.at((x + side) % side, (y + side) % side), place, cover);
    }
  }
}

glm::vec2 anywhere(Random& random) { return {random.between(0, side), random.between(0, side)}; }

/// Tufts of blades that are dark at the root and catch the light at the tip.
void paint_grass(Pattern& pattern) {
  Random random(1);
  for (glm::vec4& texel : pattern.pixels) texel.x = 0.28F;
  for (int tuft = 0; tuft < 2600; ++tuft) {
    const glm::vec2 root = anywhere(random);
    const float vigour = random.between(0.6F, 1.2F);
    for (int blade = 0; blade < 11; ++blade) {
      const float angle = random.between(0, 2 * pi);
      const float length = vigour * random.between(3, 8);
      const float light = vigour * random.between(0.45F, 0.8F);
      stamp(pattern, root + glm::vec2(std::cos(angle), std::sin(angle)) * length, angle, {length, 0.7F},
            [&](glm::vec4& texel, glm::vec2 place, float cover) {
              texel.x = glm::mix(texel.x, light * (1 + 0.45F * place.x), cover);
            });
    }
  }
}

/// Each leaf shades those under it, and is folded along its midrib.
void paint_leaves(Pattern& pattern) {
  Random random(2);
  for (glm::vec4& texel : pattern.pixels) texel = {texel.x, 0.2F, 0.3F, texel.w};
  for (int leaf = 0; leaf < 11'000; ++leaf) {
    const glm::vec2 centre = anywhere(random);
    const float angle = random.between(0, 2 * pi);
    const glm::vec2 radii = random.between(3.5F, 7.5F) * glm::vec2(1, random.between(0.45F, 0.7F));
    const float light = random.between(0.45F, 0.9F);
    const float hue = random.unit();
    stamp(pattern, centre, angle, radii + 1.5F,
          [](glm::vec4& texel, glm::vec2, float cover) { texel.y *= 1 - 0.4F * cover; });
    stamp(pattern, centre, angle, radii, [&](glm::vec4& texel, glm::vec2 place, float cover) {
      texel.y = glm::mix(texel.y, light * (place.y > 0 ? 1.1F : 0.85F), cover);
      texel.z = glm::mix(texel.z, hue, cover);
    });
  }
}

void paint_twigs(Pattern& pattern) {
  Random random(5);
  for (int twig = 0; twig < 120; ++twig) {
    const glm::vec2 centre = anywhere(random);
    const float angle = random.between(0, 2 * pi);
    const float light = random.between(0.1F, 0.9F);
    stamp(pattern, centre, angle, {random.between(12, 45), 1.1F}, [&](glm::vec4& texel, glm::vec2, float cover) {
      texel = glm::mix(texel, {texel.x, light, 0.3F, texel.w}, cover);
    });
  }
}

void paint_earth(Pattern& pattern) {
  Random random(3);
  for_each_pixel(pattern,
                 [&](int x, int y) { pattern.at(x, y).w = 0.5F + 0.2F * tiling_noise(uv_of(x, y), 16, 3, 4, 0.9F); });
  for (int stone = 0; stone < 1500; ++stone) {
    const float size = random.unit();
    const float light = random.between(0.5F, 0.9F);
    const glm::vec2 centre = anywhere(random);
    stamp(pattern, centre, random.between(0, 2 * pi), (1.2F + 4 * size * size * size) * glm::vec2(1, 0.8F),
          [&](glm::vec4& texel, glm::vec2 place, float cover) {
            texel.w = glm::mix(texel.w, light * (1 + 0.3F * place.y), cover);
          });
  }
}

Pattern paint_grain() {
  Pattern pattern(side, side);
  paint_grass(pattern);
  paint_leaves(pattern);
  paint_twigs(pattern);
  paint_earth(pattern);
  return pattern;
}

Pattern paint_mottle() {
  Pattern pattern(side, side);
  const TilingNoise blocks(24, 24, 4);
  for_each_pixel(pattern, [&](int x, int y) {
    const glm::vec2 uv = uv_of(x, y);
    const glm::vec3 noises{tiling_noise(uv, 4, 5, 6, 0.72F), tiling_noise(uv, 8, 6, 6, 1),
                           tiling_noise(uv, 8, 7, 5, 0.7F)};
    const TilingNoise::Cell block = blocks.cell(uv + 0.012F * glm::vec2(noises.y, noises.z));
    const float rock = (0.4F + 0.25F * block.tone + 0.2F * noises.y) * std::min(0.55F + 4 * block.border, 1.0F);
    pattern.at(x, y) = {0.5F + 0.35F * noises, rock};
  });
  return pattern;
}

/// Shifts each channel's mean to 0.5, so that a pattern keeps its colour as it fades with distance.
Texture with_mips(Pattern pattern) {
  glm::dvec4 sum(0);
  for (const glm::vec4 texel : pattern.pixels) sum += texel;
  const glm::vec4 shift = 0.5 - sum / static_cast<double>(pattern.pixels.size());
  Texture texture{.encoding = Encoding::linear};
  while (pattern.width > 0) {
    Image8& mip = texture.mips.emplace_back(pattern.width, pattern.height);
    for_each_pixel(mip, [&](int x, int y) { mip.at(x, y) = encode_unorm(pattern.at(x, y) + shift); });
    Pattern half(pattern.width / 2, pattern.height / 2);
    for_each_pixel(half, [&](int x, int y) {
      half.at(x, y) = between_pixels<glm::vec4>(pattern, glm::vec2(2 * x, 2 * y) + 0.5F);
    });
    pattern = std::move(half);
  }
  return texture;
}

/// Trilinear.
glm::vec4 pattern_at(const Texture& pattern, glm::vec3 tap) {
  const size_t last = pattern.mips.size() - 1;
  const float level = std::min(std::log2(std::max(tap.z, 1.0F)), static_cast<float>(last));
  const auto from = [&](size_t mip) {
    return sample_bilinear(pattern.mips[std::min(mip, last)], Wrap::repeat, tap,
                           [](Rgba8 texel) { return glm::vec4(texel); });
  };
  const auto finer = static_cast<size_t>(level);
  return glm::mix(from(finer), from(finer + 1), level - static_cast<float>(finer)) / 255.0F;
}

}  // namespace

const GroundPatterns& ground_patterns(const Cache& cache) {
  static const GroundPatterns patterns = cache.get(
      "ground_patterns", {}, [] { return GroundPatterns{with_mips(paint_grain()), with_mips(paint_mottle())}; });
  return patterns;
}

GroundSample ground_along(const SurfacePoint& hit, glm::vec3 eye, glm::vec3 ray) {
  const auto corner = [&](glm::vec2 weights) { return SurfacePoint{hit.mesh, hit.triangle, weights}.position(); };
  const glm::vec3 facet = glm::cross(corner({1, 0}) - corner({0, 0}), corner({0, 1}) - corner({0, 0}));
  const glm::vec3 to_hit = hit.position() - eye;
  const float along = glm::dot(to_hit, facet) / glm::dot(ray, facet);
  const bool meets = along > 0 && along < 4 * glm::length(to_hit);
  return {eye + (meets ? ray * along : to_hit), hit.normal(),
          hit.interpolate([](const Vertex& vertex) { return glm::vec2(vertex.colour) / 255.0F; })};
}

glm::vec3 ground_albedo(const GroundSample& ground, const Canopy& canopy, const glsl::FrameData& frame,
                        bool patterned) {
  const glm::vec4 mean(0.5F);
  glsl::GroundTexels texels{mean, mean, mean, canopy.at(ground.position)};
  if (patterned) {
    const GroundPatterns& patterns = ground_patterns();
    const float footprint_m = glsl::ground_footprint_m(frame.land, ground.position, ground.normal, frame.eye);
    texels.fine = pattern_at(patterns.grain, glsl::fine_tap(ground.position, footprint_m));
    texels.patches = pattern_at(patterns.mottle, glsl::patch_tap(ground.position, footprint_m));
    texels.regions = pattern_at(patterns.mottle, glsl::region_tap(ground.position, footprint_m));
  }
  return glsl::ground_albedo(texels, ground.normal, ground.site, frame.season);
}

}  // namespace forestlod
