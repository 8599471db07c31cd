#pragma once

#include "core/base/params.hpp"
#include "techniques/billboard_clouds/billboard.hpp"

namespace forestlod::billboard_clouds {

/// All that the bake reads.
struct CloudSettings {
  Method method = Method::density;
  float finest_tolerance = 0;
  int plane_budget = 0;
  float texels_per_tolerance = 10;
  float max_tilt_deg = 25;
  float leaf_penalty = 0;
  float wood_penalty = 10;
  int tries = 200;
  bool spread_planes = true;
  bool nearest_plane = true;
  bool lay_flat = true;
  bool calibrate = true;
  Wood wood = Wood::mixed;
  bool fill_cracks = true;

  Params params();
  static void fields(auto& self, auto& visit) {
    visit(self.method, self.finest_tolerance, self.plane_budget, self.texels_per_tolerance, self.max_tilt_deg,
          self.leaf_penalty, self.wood_penalty, self.tries, self.spread_planes, self.nearest_plane, self.lay_flat,
          self.calibrate, self.wood, self.fill_cracks);
  }
};

}  // namespace forestlod::billboard_clouds
