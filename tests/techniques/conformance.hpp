#pragma once

#include <gtest/gtest.h>

#include "techniques/registry.hpp"
#include "tests/support/rig.hpp"

namespace forestlod {

/// Its parameter is the name of each registered technique in turn.
class Conformance : public testing::TestWithParam<std::string_view> {
 protected:
  void SetUp() override {
    const Gpu gpu = test_gpu();
    if (info().make()->raster() == Raster::mesh && !gpu.info().mesh_shaders) GTEST_SKIP() << "no mesh shaders";
  }

  /// Settings, as JSON, for each way that it has of drawing the same levels.
  static std::vector<std::string> back_ends();
  static TechniqueInfo info() { return *std::ranges::find(registry(), GetParam(), &TechniqueInfo::name); }

 private:
  static const Registry& registry() {
    static const Registry all = built_in_techniques();
    return all;
  }
};

class SlowConformance : public Conformance {};

/// One aspen, or as high a tree from the model that FORESTLOD_TEST_MODEL names. It must have leaves that fall.
Scene tested_tree();

/// Averaged over dither patterns and places in the pixel, with the levels of the last update.
Cover mean_cover_drawn(Rig& rig, View view, int samples = 8);

/// In linear light, over the pixels that `cover` has mostly in leaf.
glm::vec3 crown_colour(const Image8& picture, const Cover& cover);

/// `coverage` along a dolly down to a tree 32 pixels high, pooled over frames that hold 1,000 pixels of leaf. Expects
/// each within `band` of 1, and within `step` of the last. Returns them.
std::vector<double> expect_coverage_holds(const Scene& scene, std::string_view technique, double band = 0.15,
                                          std::string_view settings = "{}", double step = 0.12);

}  // namespace forestlod
