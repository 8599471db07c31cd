#include "core/tree/species/looks.hpp"

#include <array>

namespace forestlod {
namespace {

constexpr std::array<std::string_view, 10> leaf_style_names{"lobed", "round",  "needles", "maple", "small",
                                                            "bush",  "willow", "spray",   "frond", "pinnate"};
constexpr std::array<std::string_view, 6> bark_style_names{"furrowed", "smooth", "plates", "birch", "scaly", "palm"};
constexpr std::array<std::string_view, 4> card_form_names{"card", "crossed", "cluster", "spray"};

}  // namespace

Params LeafLook::params() {
  auto& [early, peak, late] = seasons.autumn_srgb;
  return {
      {"style", Choice(&style, leaf_style_names), {}, "The leaf's outline and veins"},
      {"width_scale", &width_scale, {0.05, 2}, "LeafScaleX: multiplies the style's width of a blade or needle"},
      {"curl", &curl, {0, 2}, "How far a modelled leaf folds and arches"},
      {"colour_srgb", &colour_srgb, {0, 1}, "Of the blade"},
      {"vein_colour_srgb", &vein_colour_srgb, {0, 1}, "Of the veins and the stalk, or of the needles' tips"},
      {"colour_var", &colour_var, {0, 1}, "How much darker than the brightest leaf another may be"},
      {"translucency", &translucency, {0, 1}, "The share of sunlight that passes through a leaf"},
      {"autumn_early_srgb", &early, {0, 1}, "Of a leaf that starts to turn"},
      {"autumn_peak_srgb", &peak, {0, 1}, "Of a leaf at the height of autumn"},
      {"autumn_late_srgb", &late, {0, 1}, "Of a leaf about to fall"},
      {"spring_tint", &seasons.spring_tint, {0, 4}, "Linear; multiplies young leaves"},
      {"evergreen", &seasons.evergreen, {}, "Whether the tree looks the same all year"},
  };
}

Params BarkLook::params() {
  return {
      {"style", Choice(&style, bark_style_names), {}, "The bark's pattern"},
      {"tile_width_m", &tile_width_m, {0.02, 10}, "Of one repeat around a stem; it is twice as tall"},
      {"colour_srgb", &colour_srgb, {0, 1}, "Of the ridges or plates"},
      {"crack_colour_srgb", &crack_colour_srgb, {0, 1}, "Of the furrows and scars"},
      {"foot_tint", &foot_tint, {0, 1}, "Linear; multiplies the bark near the ground"},
      {"foot_height_m", &foot_height_m, {0.01, 150}, "Where the foot's tint has faded out"},
      {"twig_tint", &twig_tint, {0, 1}, "Linear; multiplies the bark of thin wood"},
      {"twig_radius_m", &twig_radius_m, {0.001, 1}, "Where the twigs' tint has faded out"},
  };
}

Params MeshSettings::params() {
  return {
      {"game_triangles", &game_triangles, {200, 1'000'000}, "The most in a game-grade tree, wood and cards together"},
      {"game_wood_share", &game_wood_share, {0.1, 0.9}, "The most of them that wood may take"},
      {"card_form", Choice(&card_form, card_form_names), {}, "How a game-grade leaf is built from cards"},
      {"card_leaves", &card_leaves, {1, 200}, "Leaves, or bunches of needles, painted on a card"},
      {"card_area_scale", &card_area_scale, {0.1, 4}, "The cards' opaque area over that of the leaves they replace"},
      {"min_radius_m", &min_radius_m, {0.0001, 0.1}, "No wood is meshed thinner"},
      {"branch_flare", &branch_flare, {0, 2}, "The radius that a branch gains where it leaves its parent, as a share"},
  };
}

}  // namespace forestlod
