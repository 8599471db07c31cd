#pragma once

#include <glm/vec3.hpp>

#include "core/base/params.hpp"
#include "core/tree/seasons.hpp"

// What the painter and the mesher make of a skeleton. looks.cpp describes each setting.

namespace forestlod {

/// One leaf is a blade, but for `needles` (a brush), `spray` (a flat, forked shoot), `frond` (a palm's whole frond) and
/// `pinnate` (nine leaflets on a stalk).
enum class LeafStyle { lobed, round, needles, maple, small, bush, willow, spray, frond, pinnate };
enum class BarkStyle { furrowed, smooth, plates, birch, scaly, palm };
enum class CardForm { card, crossed, cluster, spray };

struct LeafLook {
  LeafStyle style = LeafStyle::round;
  float width_scale = 1;
  float curl = 0.5F;
  glm::vec3 colour_srgb{0.33F, 0.47F, 0.17F};
  glm::vec3 vein_colour_srgb{0.5F, 0.6F, 0.28F};
  float colour_var = 0.25F;
  float translucency = 0.35F;
  Seasons seasons;

  Params params();
};

struct BarkLook {
  BarkStyle style = BarkStyle::furrowed;
  float tile_width_m = 0.6F;
  glm::vec3 colour_srgb{0.47F, 0.42F, 0.35F};
  glm::vec3 crack_colour_srgb{0.17F, 0.14F, 0.11F};
  glm::vec3 foot_tint{1};
  float foot_height_m = 1;
  glm::vec3 twig_tint{1};
  float twig_radius_m = 0.03F;

  Params params();
};

struct MeshSettings {
  int game_triangles = 16'000;
  float game_wood_share = 0.45F;
  CardForm card_form = CardForm::card;
  int card_leaves = 24;
  float card_area_scale = 1;
  float min_radius_m = 0.002F;
  float branch_flare = 0.6F;

  Params params();
};

}  // namespace forestlod
