#include "techniques/billboard_clouds/settings.hpp"

namespace forestlod::billboard_clouds {
namespace {

constexpr std::array<std::string_view, 2> method_names{"density", "stochastic"};
constexpr std::array<std::string_view, 2> wood_names{"mixed", "planes"};

}  // namespace

Params CloudSettings::params() {
  return {
      {"method",
       Choice(&method, method_names),
       {},
       "Find planes by Decoret's density search, or by Lacewell's random one"},
      {"finest_tolerance",
       &finest_tolerance,
       {0, 2},
       "Of the finest cloud, over the tree's radius, and at least 1/32; 0 takes it from the tree's triangle count"},
      {"plane_budget",
       &plane_budget,
       {0, 2000},
       "Quads of the finest cloud at most, with two triangles of limb as one; 0 goes by tolerance alone"},
      {"texels_per_tolerance", &texels_per_tolerance, {1, 32}, "Texels along a length of one tolerance"},
      {"max_tilt_deg",
       &max_tilt_deg,
       {20, 90},
       "How far a face may tilt from a plane that it counts for; the papers have 90"},
      {"leaf_penalty", &leaf_penalty, {0, 100}, "Weight of the leaves that a plane just misses; Decoret has 10"},
      {"wood_penalty", &wood_penalty, {0, 100}, "Weight of the wood that a plane just misses"},
      {"tries", &tries, {1, 10'000}, "Random planes that the stochastic search tries for each one that it keeps"},
      {"spread_planes", &spread_planes, {}, "Turn planes every way even where most leaves face one way, as a fir's do"},
      {"nearest_plane",
       &nearest_plane,
       {},
       "Put each leaf and twig on the plane that moves it least; the papers keep the first that took it"},
      {"lay_flat", &lay_flat, {}, "Turn each leaf into its plane, keeping its area; the papers project it"},
      {"calibrate", &calibrate, {}, "Adjust opacity until each cloud covers what the source does, from every side"},
      {"wood",
       Choice(&wood, wood_names),
       {},
       "mixed keeps limbs as meshes and lets twigs share the leaves' planes; planes gives all wood its own"},
      {"fill_cracks",
       &fill_cracks,
       {},
       "Where limbs are on planes, draw each face on every plane of its limb that it is near"},
  };
}

}  // namespace forestlod::billboard_clouds
