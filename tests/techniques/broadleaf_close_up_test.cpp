#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/experiment/image_measures.hpp"
#include "tests/support/rig.hpp"

namespace forestlod {
namespace {

/// Its parameter is the raster path.
class BroadleafCloseUp : public testing::TestWithParam<std::string_view> {
 protected:
  void SetUp() override {
    if (GetParam() == "mesh" && !test_gpu().info().mesh_shaders) GTEST_SKIP() << "no mesh shaders";
  }
  static std::string settings() { return Json{{"raster", GetParam()}}.dump(); }
};

TEST_P(BroadleafCloseUp, ACloseLeafIsRoundedAndHasNoCracks) {
  // A fan of 10 triangles, whose corners lie on a circle.
  constexpr uint32_t corners = 10;
  Prototype prototype = square_leaves({{0, 1, 0}}, 0.1F);
  Mesh& leaf = prototype.base_leaves.front() = {.vertices = {{.normal = {0, 0, 1}}}};
  for (uint32_t corner = 0; corner < corners; ++corner) {
    const float turn = 2 * pi * static_cast<float>(corner) / corners;
    leaf.vertices.push_back({.position = {std::cos(turn), std::sin(turn), 0}, .normal = {0, 0, 1}});
    leaf.indices.insert(leaf.indices.end(), {0, corner + 1, (corner + 1) % corners + 1});
  }
  const Scene scene = scene_of_one(prototype);
  const View view{{{0, 1, 0.3F}, {0, 1, 0}}, {700, 700}};
  const float radius_px = view.focal_px() / 3;
  const auto pixels_off_the_disc = [&](std::string_view technique, std::string_view settings) {
    const Image<float> seen = cover_of(Rig(scene, technique, settings).show(view, Capture::survey).image).leaf;
    int wrong = 0;
    for (int y = 0; y < seen.height; ++y) {
      for (int x = 0; x < seen.width; ++x) {
        const float outside_px = glm::length(glm::vec2(x, y) - 349.5F) - radius_px;
        if (std::abs(outside_px) > 1.5F && (outside_px < 0) != (seen.at(x, y) > 0.5F)) ++wrong;
      }
    }
    return wrong;
  };
  EXPECT_EQ(pixels_off_the_disc("broadleaf", settings()), 0);
  EXPECT_GT(pixels_off_the_disc("full", "{}"), 10'000);
  const Json unrounded{{"raster", GetParam()}, {"subdivision", 1}};
  EXPECT_NEAR(pixels_off_the_disc("broadleaf", unrounded.dump()), pixels_off_the_disc("full", "{}"), 100);
}

/// The leaf that covers the frame's centre.
Image<int> middle_leaf(const Image<float>& leaves) {
  Image<int> leaf(leaves.width, leaves.height);
  for (std::vector<glm::ivec2> open{glm::ivec2(leaves.width, leaves.height) / 2}; !open.empty();) {
    const glm::ivec2 at = open.back();
    open.pop_back();
    if (at.x < 0 || at.y < 0 || at.x >= leaf.width || at.y >= leaf.height) continue;
    if (leaves.at(at.x, at.y) < 0.5F || std::exchange(leaf.at(at.x, at.y), 1) == 1) continue;
    open.insert(open.end(), {{at.x + 1, at.y}, {at.x - 1, at.y}, {at.x, at.y + 1}, {at.x, at.y - 1}});
  }
  return leaf;
}

struct Flaws {
  int area_px = 0;
  /// Gaps with the leaf nearly all round them.
  int crack_px = 0;
  /// On the outline, where it turns by over 15 degrees within 8 pixels, away from the tip and the stalk.
  int corner_px = 0;
};

/// Of the disc about the point between a pixel and the next. On a straight edge it is a half.
float share_about(const Image<int>& leaf, glm::ivec2 pixel, int radius) {
  glm::vec2 counts(0);
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = 1 - radius; dx <= radius; ++dx) {
      if (glm::length(glm::vec2(dx, dy) - glm::vec2(0.5F, 0)) <= static_cast<float>(radius))
        counts += glm::vec2(leaf.at(pixel.x + dx, pixel.y + dy), 1);
    }
  }
  return counts.x / counts.y;
}

/// Corners are counted only beyond `blade_px` from `stalk`.
Flaws flaws_of(const Image<int>& leaf, glm::vec2 stalk, float blade_px) {
  constexpr int far = 24;
  Flaws flaws;
  for (int y = far; y + far + 1 < leaf.height; ++y) {
    for (int x = far; x + far + 1 < leaf.width; ++x) {
      flaws.area_px += leaf.at(x, y);
      if (leaf.at(x, y) == leaf.at(x + 1, y)) continue;
      const float share = share_about(leaf, {x, y}, 8);
      if (share > 0.85F) ++flaws.crack_px;
      if (glm::distance(glm::vec2(x, y), stalk) < blade_px) continue;
      if (std::abs(share - 0.5F) > 0.065F && std::abs(share_about(leaf, {x, y}, far) - 0.5F) < 0.14F) ++flaws.corner_px;
    }
  }
  return flaws;
}

TEST_P(BroadleafCloseUp, TheCloseUpPathEndsOnASmoothWholeLeaf) {
  const Scene scene = scene_from_json(R"({"leaves_only": true, "trees": [{"species": "aspen", "grade": "film"}]})");
  const Flight flight = flight_along(PathShape::closeup, scene, {640, 640}, 2);
  const View last{flight.view(flight.measured.back()).camera, flight.size_px};
  const Stand& stand = scene.stands.front();
  const auto stalk_of = [&](const Leaf& leaf) { return to_world(stand.trees.front(), leaf.position); };
  const Leaf nearest = std::ranges::min(stand.prototype.leaves, {}, [&](const Leaf& leaf) {
    return glm::distance(to_world(stand.trees.front(), leaf.place({0, 0, 0.5F})), last.camera.target);
  });
  const glm::vec4 clip = last.clip_from_world() * glm::vec4(stalk_of(nearest), 1);
  const glm::vec2 stalk_px = (glm::vec2(clip) / clip.w + 1.0F) * 320.0F;
  const auto flaws = [&](std::string_view technique, std::string_view with) {
    return flaws_of(middle_leaf(cover_of(Rig(scene, technique, with).show(last, Capture::survey).image).leaf), stalk_px,
                    280);
  };
  const Flaws own = flaws("broadleaf", settings());
  const Flaws faceted = flaws("full", "{}");
  EXPECT_GT(faceted.area_px, 640 * 640 / 5);
  EXPECT_NEAR(own.area_px, faceted.area_px, 0.08 * faceted.area_px);
  EXPECT_EQ(own.crack_px, 0);
  EXPECT_EQ(own.corner_px, 0);
  EXPECT_GT(faceted.corner_px, 10);
}

INSTANTIATE_TEST_SUITE_P(Raster, BroadleafCloseUp, testing::Values("mesh", "vertex"),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace forestlod
