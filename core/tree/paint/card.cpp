#include <array>

#include "core/base/random.hpp"
#include "core/image/sampling.hpp"
#include "core/tree/paint/canvas.hpp"
#include "core/tree/paint/leaf_outline.hpp"
#include "core/tree/paint/paint.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

constexpr int card_px = 256;
constexpr float pixel_size = 1.0F / card_px;

glm::vec2 turned(glm::vec2 direction, float angle_deg) {
  const glm::vec2 turn = portable::cos_sin(angle_deg);
  return {direction.x * turn.x - direction.y * turn.y, direction.x * turn.y + direction.y * turn.x};
}

struct Shoot {
  glm::vec2 foot{0};
  glm::vec2 tip{0};
};

/// A leading shoot, and side shoots that reach towards the card's edges. All end `margin` inside them.
std::vector<Shoot> spray_shoots(int leaves, float margin) {
  constexpr std::array<Shoot, 7> shoots{{{{0, 0}, {0.02F, 1}},
                                         {{0, 0.2F}, {-0.5F, 0.72F}},
                                         {{0, 0.3F}, {0.5F, 0.8F}},
                                         {{0, 0.06F}, {0.5F, 0.34F}},
                                         {{0, 0.04F}, {-0.5F, 0.27F}},
                                         {{0.01F, 0.55F}, {-0.36F, 1}},
                                         {{0.01F, 0.62F}, {0.36F, 1}}}};
  std::vector<Shoot> spray(shoots.begin(), shoots.begin() + std::clamp(leaves / 3, 1, 7));
  const glm::vec2 scale(1 - 2 * margin, 1 - margin);
  for (Shoot& shoot : spray) shoot = {shoot.foot * scale, shoot.tip * scale};
  return spray;
}

/// Paints in leaf space, each shape over the last.
class Card {
 public:
  explicit Card(const LeafLook& look) : look_(look), sprite_(paint_leaf(look)), canvas_(card_px, card_px) {}

  void twig(const Shoot& shoot, float width, glm::vec3 colour) {
    stroke(shoot, width, width / 2, [&](float) { return colour; });
  }

  void blade(glm::vec2 foot, glm::vec2 heading, float length) {
    const glm::vec3 tone = next_tone();
    // A narrower blade reads as one that is tilted.
    const float width = length * look_.width_scale * random_.between(0.7F, 1);
    const glm::vec2 across(heading.y, -heading.x);
    cover({foot, foot + heading * length}, width / 2, [&](glm::vec2 point) {
      const glm::vec2 on_leaf(glm::dot(point - foot, across) / width, glm::dot(point - foot, heading) / length);
      if (std::abs(on_leaf.x) > 0.5F || on_leaf.y < 0 || on_leaf.y > 1) return glm::vec4(0);
      // One half is darker, as on a leaf that folds along its midrib.
      return sprite_at(on_leaf) * glm::vec4(tone * (on_leaf.x < 0 ? 0.93F : 1), 1);
    });
  }

  void needles(glm::vec2 foot, glm::vec2 heading, float length) {
    const glm::vec3 tone = next_tone();
    const float width = std::max(length * needle_width * look_.width_scale, 1.6F * pixel_size);
    for (int needle = 0; needle < needles_in_bunch; ++needle) {
      const glm::vec2 from = foot + heading * (random_.unit() * length * (1 - needle_length));
      const glm::vec2 direction = turned(heading, random_.between(-62, 62));
      const float shade = random_.between(0.88F, 1.08F);
      stroke({from, from + direction * (length * needle_length)}, width, width / 3,
             [&](float along) { return glm::vec3(sprite_at({0, along})) * tone * shade; });
    }
  }

  Image8 finish() const {
    return paint_pixels(card_px, card_px, [&](glm::vec2 uv) {
      const glm::ivec2 pixel(uv * static_cast<float>(card_px));
      const glm::vec4 paint = canvas_.at(pixel.x, pixel.y);
      return glm::vec4(paint.a > 0 ? glm::vec3(paint) / paint.a : look_.colour_srgb, paint.a);
    });
  }

 private:
  glm::vec4 sprite_at(glm::vec2 point) const {
    return sample_bilinear(sprite_, Wrap::clamp, uv_of(point), decode_unorm);
  }

  glm::vec3 next_tone() {
    const float brightness = random_.between(-0.5F, 0.5F);
    const float warmth = random_.between(-0.2F, 0.2F);
    return 1.0F + look_.colour_var * (brightness + glm::vec3(warmth, 0, -warmth));
  }

  void stroke(const Shoot& line, float foot_width, float tip_width, const auto& colour_along) {
    cover(line, foot_width, [&](glm::vec2 point) {
      const float along = share_along(point, line.foot, line.tip);
      const float depth = glm::mix(foot_width, tip_width, along) / 2 - distance_to_line(point, line.foot, line.tip);
      const float alpha = std::min(depth / pixel_size + 0.5F, 1.0F);
      return alpha > 0 ? glm::vec4(colour_along(along), alpha) : glm::vec4(0);
    });
  }

  /// Blends `paint_at(point)` over the pixels within `reach` of a line.
  void cover(const Shoot& line, float reach, const auto& paint_at) {
    const auto pixel_at = [](glm::vec2 uv) { return glm::clamp(glm::ivec2(uv / pixel_size), 0, card_px - 1); };
    const glm::ivec2 low = pixel_at(glm::min(uv_of(line.foot), uv_of(line.tip)) - reach);
    const glm::ivec2 high = pixel_at(glm::max(uv_of(line.foot), uv_of(line.tip)) + reach);
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const glm::vec4 paint = paint_at(point_of((glm::vec2(x, y) + 0.5F) * pixel_size));
        canvas_.at(x, y) = glm::mix(canvas_.at(x, y), glm::vec4(glm::vec3(paint), 1), paint.a);
      }
    }
  }

  const LeafLook& look_;
  Image8 sprite_;
  /// Premultiplied.
  Image<glm::vec4> canvas_;
  Random random_{31};
};

}  // namespace

Image8 paint_card(const LeafLook& leaf, const BarkLook& bark, int leaves) {
  const bool needles = leaf.style == LeafStyle::needles;
  const float length = std::min(1.25F / std::sqrt(static_cast<float>(leaves)), 0.4F);
  const std::vector<Shoot> shoots = spray_shoots(leaves, 0.8F * length);
  Card card(leaf);
  // The square root stands in for the sRGB curve.
  const glm::vec3 twig_colour = glm::mix(bark.colour_srgb, bark.crack_colour_srgb, 0.3F) * glm::sqrt(bark.twig_tint);
  for (const Shoot& shoot : shoots) card.twig(shoot, 0.012F, twig_colour);

  Random random(32);
  const auto count = static_cast<size_t>(leaves);
  const size_t ranks = (count + shoots.size() - 1) / shoots.size();
  // Each shoot's last leaf points straight on; those below it take alternate sides.
  for (size_t index = count; index-- > 0;) {
    const Shoot& shoot = shoots[index % shoots.size()];
    const size_t rank = index / shoots.size();
    const float from_tip = 0.75F * static_cast<float>(rank) / static_cast<float>(ranks);
    const float splay_deg = rank == 0 ? 0.0F : needles ? 22.0F : 58.0F;
    const float angle_deg = (rank % 2 == 0 ? splay_deg : -splay_deg) + random.between(-16, 16);
    const glm::vec2 foot = glm::mix(shoot.tip, shoot.foot, from_tip);
    const glm::vec2 heading = turned(glm::normalize(shoot.tip - shoot.foot), angle_deg);
    // A leaf that would cross the card's edge is painted smaller.
    const glm::vec2 room(0.5F - foot.x * glm::sign(heading.x), heading.y > 0 ? 1 - foot.y : foot.y);
    const glm::vec2 fits = room / (glm::abs(heading) + 0.1F);
    const float size = std::min({length * random.between(0.85F, 1.1F), fits.x, fits.y});
    if (needles) {
      card.needles(foot, heading, size);
    } else {
      card.blade(foot, heading, size);
    }
  }
  return card.finish();
}

}  // namespace forestlod
