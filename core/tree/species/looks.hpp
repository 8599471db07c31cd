#pragma once

#include <glm/vec3.hpp>

#include "core/base/params.hpp"

// What the painter and the mesher make of a skeleton. looks.cpp describes each setting.

namespace forestlod {

enum class LeafStyle { lobed, round, needles };
enum class BarkStyle { furrowed, smooth, plates };

struct LeafLook {
  LeafStyle style = LeafStyle::round;
  float width_scale = 1;
  float curl = 0.5F;
  glm::vec3 colour_srgb{0.33F, 0.47F, 0.17F};
  glm::vec3 vein_colour_srgb{0.5F, 0.6F, 0.28F};
  float colour_var = 0.25F;
  float translucency = 0.35F;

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
  int card_leaves = 24;
  float card_area_scale = 1;
  float min_radius_m = 0.002F;

  Params params();
};

}  // namespace forestlod
