#include <algorithm>
#include <array>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/image/colour.hpp"
#include "core/tree/paint/leaf_model.hpp"
#include "core/tree/paint/leaf_outline.hpp"
#include "core/tree/paint/normal_map.hpp"
#include "core/tree/paint/paint.hpp"
#include "core/tree/portable_math.hpp"

// Card space is a base leaf's: x across, z from the foot to the top, and y towards the viewer.

namespace forestlod {
namespace {

constexpr int card_px = 256;
/// Four samples a texel.
constexpr int canvas_px = 2 * card_px;

struct Corner {
  glm::vec2 pixel{0};
  glm::vec2 uv{0};
};

Corner corner_at_row(const Corner& from, const Corner& to, float y) {
  const float along = (y - from.pixel.y) / (to.pixel.y - from.pixel.y);
  return {glm::mix(from.pixel, to.pixel, along), glm::mix(from.uv, to.uv, along)};
}

/// Calls `paint(x, y, uv)` for each sample of the canvas whose centre is in the triangle.
void fill(std::array<Corner, 3> corners, const auto& paint) {
  std::ranges::stable_sort(corners, {}, [](const Corner& corner) { return corner.pixel.y; });
  const auto [top, middle, bottom] = corners;
  const auto first_after = [](float edge) {
    return std::clamp(static_cast<int>(std::ceil(edge - 0.5F)), 0, canvas_px);
  };
  for (int y = first_after(top.pixel.y), end_y = first_after(bottom.pixel.y); y < end_y; ++y) {
    const float row = static_cast<float>(y) + 0.5F;
    Corner left = corner_at_row(top, bottom, row);
    Corner right = row < middle.pixel.y ? corner_at_row(top, middle, row) : corner_at_row(middle, bottom, row);
    if (left.pixel.x > right.pixel.x) std::swap(left, right);
    const glm::vec2 uv_step = (right.uv - left.uv) / std::max(right.pixel.x - left.pixel.x, 1e-6F);
    for (int x = first_after(left.pixel.x), end_x = first_after(right.pixel.x); x < end_x; ++x) {
      paint(x, y, left.uv + uv_step * (static_cast<float>(x) + 0.5F - left.pixel.x));
    }
  }
}

/// Draws meshes as seen from y, each over the last.
class Card {
 public:
  explicit Card(float width) : width_(width) {}

  void draw(const Mesh& mesh, const Leaf& place, const Image8& albedo, glm::vec3 tone) {
    const glm::vec2 size(albedo.width, albedo.height);
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
      std::array<Corner, 3> corners;
      glm::vec3 normal(0);
      for (size_t which = 0; which < 3; ++which) {
        const Vertex& vertex = mesh.vertices[mesh.indices[first + which]];
        const glm::vec3 point = place.place(vertex.position);
        corners[which] = {uv_of({point.x / width_, point.z}) * static_cast<float>(canvas_px), vertex.uv * size};
        normal += vertex.normal;
      }
      normal = place.rotation * normal;
      const Rgba8 facing = encode_normal(glm::vec3(normal.x, normal.z, normal.y) * (normal.y < 0 ? -1.0F : 1.0F));
      fill(corners, [&](int x, int y, glm::vec2 at) {
        const glm::ivec2 texel(glm::clamp(at, glm::vec2(0), size - 1.0F));
        colours_.at(x, y) = Rgba8(glm::min(glm::vec3(albedo.at(texel.x, texel.y)) * tone, 255.0F), 255);
        normals_.at(x, y) = facing;
      });
    }
  }

  /// How far a leaf can be scaled before it crosses the card's edge.
  float room_for(const Mesh& mesh, const Leaf& place) const {
    constexpr float border = 0.008F;
    const glm::vec2 foot(place.position.x, place.position.z);
    float room = 1;
    for (const Vertex& vertex : mesh.vertices) {
      const glm::vec3 reach = place.rotation * vertex.position;
      const glm::vec2 gap(width_ / 2 - foot.x * glm::sign(reach.x), reach.z > 0 ? 1 - foot.y : foot.y);
      const glm::vec2 fits = (gap - border) / (glm::abs(glm::vec2(reach.x, reach.z)) + 1e-6F);
      room = std::min({room, fits.x, fits.y});
    }
    return std::max(room, 0.0F);
  }

  Painting finish() const {
    Painting card{{card_px, card_px}, {card_px, card_px, encode_normal({0, 0, 1})}};
    parallel_for(card_px, [&](size_t row) {
      const auto y = static_cast<int>(row);
      for (int x = 0; x < card_px; ++x) {
        const glm::vec4 colour = sum_under(colours_, x, y);
        if (colour.a == 0) continue;
        card.albedo.at(x, y) = encode_unorm({glm::vec3(colour) / colour.a, colour.a / (4 * 255)});
        card.normal.at(x, y) = encode_normal(glm::vec3(sum_under(normals_, x, y)) / colour.a - 0.5F);
      }
    });
    return card;
  }

 private:
  static glm::ivec4 sum_under(const Image8& canvas, int x, int y) {
    const auto pair = [&](int row) {
      return glm::ivec4(canvas.at(2 * x, row)) + glm::ivec4(canvas.at(2 * x + 1, row));
    };
    return pair(2 * y) + pair(2 * y + 1);
  }

  float width_;
  /// Both are 0 where nothing is drawn.
  Image8 colours_{canvas_px, canvas_px};
  Image8 normals_{canvas_px, canvas_px};
};

/// How a style's leaves sit on a card.
struct Habit {
  /// A leaf's length, times the root of their number.
  float size = 1.25F;
  /// From the shoot.
  float splay_deg = 58;
};

Habit habit_of(LeafStyle style) {
  switch (style) {
    case LeafStyle::needles:
      return {1.9F, 26};
    case LeafStyle::spray:
      return {1.6F, 38};
    case LeafStyle::willow:
      return {1.5F, 28};
    case LeafStyle::bush:
      return {1.35F, 66};
    case LeafStyle::pinnate:
      return {1.4F, 55};
    default:
      return {};
  }
}

struct Shoot {
  glm::vec3 foot{0};
  glm::vec3 tip{0};

  glm::quat rotation(float turn_deg) const {
    return portable::turn({0, 1, 0}, portable::atan2_deg(tip.x - foot.x, tip.z - foot.z) + turn_deg);
  }
};

/// A leading shoot, and side shoots that reach towards the card's edges. All end the share `margin` inside them.
std::vector<Shoot> spray_shoots(int leaves, float width, float margin) {
  constexpr std::array<Shoot, 7> shoots{{{{0, 0, 0}, {0.02F, 0, 1}},
                                         {{0, 0, 0.2F}, {-0.5F, 0, 0.72F}},
                                         {{0, 0, 0.3F}, {0.5F, 0, 0.8F}},
                                         {{0, 0, 0.06F}, {0.5F, 0, 0.34F}},
                                         {{0, 0, 0.04F}, {-0.5F, 0, 0.27F}},
                                         {{0.01F, 0, 0.55F}, {-0.36F, 0, 1}},
                                         {{0.01F, 0, 0.62F}, {0.36F, 0, 1}}}};
  // A narrow card has room for three strands.
  std::vector<Shoot> spray(shoots.begin(), shoots.begin() + std::clamp(leaves / 3, 1, width < 1 ? 3 : 7));
  const glm::vec3 scale(width * (1 - 2 * margin), 1, 1 - margin);
  for (Shoot& shoot : spray) shoot = {shoot.foot * scale, shoot.tip * scale};
  return spray;
}

void draw_twigs(Card& card, const std::vector<Shoot>& shoots, const BarkLook& bark) {
  // The square root stands in for the sRGB curve.
  const glm::vec3 colour = glm::mix(bark.colour_srgb, bark.crack_colour_srgb, 0.3F) * glm::sqrt(bark.twig_tint);
  const Image8 albedo(1, 1, encode_unorm({colour, 1}));
  for (const Shoot& shoot : shoots) {
    const float length = glm::distance(shoot.foot, shoot.tip);
    const Mesh twig{{{{-0.006F, 0, 0}}, {{0.006F, 0, 0}}, {{0.003F, 0, length}}, {{-0.003F, 0, length}}},
                    {0, 2, 1, 0, 3, 2}};
    card.draw(twig, {.position = shoot.foot, .rotation = shoot.rotation(0)}, albedo, glm::vec3(1));
  }
}

glm::vec3 random_tone(Random& random, float colour_var) {
  const float brightness = random.between(-0.5F, 0.5F);
  const float warmth = random.between(-0.2F, 0.2F);
  return 1.0F + colour_var * (brightness + glm::vec3(warmth, 0, -warmth));
}

void draw_spray(Card& card, const LeafLook& leaf, const Image8& leaf_albedo, const BarkLook& bark, int leaves) {
  const Habit habit = habit_of(leaf.style);
  const float length = std::min(habit.size / std::sqrt(static_cast<float>(leaves)), 0.4F);
  const std::vector<Shoot> shoots = spray_shoots(leaves, card_width(leaf), 0.8F * length);
  draw_twigs(card, shoots, bark);

  std::array<Mesh, leaf_variants> models;
  for (size_t variant = 0; variant < models.size(); ++variant)
    models[variant] = leaf_model(leaf, variant, Corners::rounded);
  Random random(32);
  const auto count = static_cast<size_t>(leaves);
  const size_t ranks = (count + shoots.size() - 1) / shoots.size();
  // Each shoot's last leaf points straight on; those below it take alternate sides.
  for (size_t index = count; index-- > 0;) {
    const Shoot& shoot = shoots[index % shoots.size()];
    const size_t rank = index / shoots.size();
    const float splay_deg = rank == 0 ? 0 : rank % 2 == 0 ? habit.splay_deg : -habit.splay_deg;
    const glm::quat heading = shoot.rotation(splay_deg + random.between(-16, 16));
    Leaf place{.position = glm::mix(shoot.tip, shoot.foot, 0.8F * static_cast<float>(rank) / static_cast<float>(ranks)),
               .rotation = heading * portable::turn({0, 0, 1}, random.between(-35, 35))};
    const Mesh& model = models[index % models.size()];
    place.scale = std::min(length * random.between(0.85F, 1.1F), card.room_for(model, place));
    card.draw(model, place, leaf_albedo, random_tone(random, leaf.colour_var));
  }
}

}  // namespace

float card_width(const LeafLook& leaf) {
  if (leaf.style == LeafStyle::frond) return 0.42F * leaf.width_scale;
  return leaf.style == LeafStyle::willow ? 0.5F : 1;
}

Painting paint_card(const LeafLook& leaf, const Image8& leaf_albedo, const BarkLook& bark, int leaves) {
  Card card(card_width(leaf));
  if (leaf.style == LeafStyle::frond) {
    // The card itself is curled, so its picture is of a flat frond.
    LeafLook flat = leaf;
    flat.curl = 0;
    card.draw(leaf_model(flat, 0, Corners::sharp), {.scale = 0.99F}, leaf_albedo, glm::vec3(1));
  } else {
    draw_spray(card, leaf, leaf_albedo, bark, leaves);
  }
  return card.finish();
}

}  // namespace forestlod
