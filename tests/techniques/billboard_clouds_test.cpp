#include <gtest/gtest.h>

#include <set>

#include "techniques/billboard_clouds/billboard.hpp"
#include "techniques/billboard_clouds/cloud.hpp"
#include "tests/support/rig.hpp"

namespace forestlod::billboard_clouds {
namespace {

constexpr glm::ivec2 size{128, 96};

Scene scene_of_species(const std::string& name) {
  return scene_from_json(R"({"trees": [{"species": ")" + name + "\"}]}");
}

TEST(BillboardClouds, PutEachLeafAndTwigOnOneBillboardWithinTheTolerance) {
  const Scene scene = scene_of_species("oak");
  const Prototype& oak = scene.stands.front().prototype;
  constexpr float tolerance_m = 0.8F;
  const PartSorter sorter(oak);
  const TreeParts parts = sorter.sort(tolerance_m, 0.05F);
  ASSERT_FALSE(parts.twigs.empty());
  ASSERT_FALSE(parts.limbs.empty());

  const PlaneSearch search{.tolerance_m = tolerance_m, .max_tilt_rad = 0.6F, .stray_share = 0.1F};
  size_t triangles = count_triangles(parts.limbs);
  std::set<std::tuple<const Leaf*, const Mesh*, uint32_t>> seen;
  for (const auto& [quad, sources] : fit_billboards(parts, sorter.shapes(), {search, search, true, true, 2})) {
    const auto distance_m = [&](glm::vec3 point) { return std::abs(glm::dot(point - quad.centre, quad.normal())); };
    for (const auto& [leaf, mesh, triangle] : sources) {
      ASSERT_TRUE(seen.emplace(leaf, mesh, triangle).second);
      triangles += leaf ? oak.base_leaves[leaf->base].triangles() : 1;
      if (leaf) {
        for (const Vertex& vertex : oak.base_leaves[leaf->base].vertices) {
          ASSERT_LE(distance_m(leaf->place(vertex.position)), tolerance_m * 1.001F);
        }
      } else {
        for (const uint32_t index : std::span(mesh->indices).subspan(size_t{triangle} * 3, 3)) {
          ASSERT_LE(distance_m(mesh->vertices[index].position), tolerance_m * 1.001F);
        }
      }
    }
  }
  EXPECT_EQ(triangles, count_triangles(oak));
}

TEST(BillboardClouds, GetCheaperAsTheToleranceDoubles) {
  const Scene scene = scene_of_species("aspen");
  const std::vector<Cloud> clouds = bake_clouds(scene.stands.front(), {.finest_tolerance = 0.08F});
  ASSERT_EQ(clouds.size(), 3);
  EXPECT_FLOAT_EQ(clouds[0].tolerance_m, 0.08F * scene.stands.front().bounds.sphere.radius);
  for (size_t level = 1; level < clouds.size(); ++level) {
    EXPECT_FLOAT_EQ(clouds[level].tolerance_m, 2 * clouds[level - 1].tolerance_m);
    EXPECT_LT(clouds[level].quads.triangles(), clouds[level - 1].quads.triangles());
    EXPECT_FALSE(clouds[level].limbs.empty());
  }
}

TEST(BillboardClouds, StartWhereTheirToleranceCoversTheSetPixels) {
  const Scene scene = scene_of_species("aspen");
  const TreeBounds& bounds = scene.stands.front().bounds;
  Rig rig(scene, "billboard_clouds", R"({"finest_tolerance": 0.1, "tolerance_px": 3})");
  const float start_px = 3 * bounds.height_m() / (0.1F * bounds.sphere.radius);
  const auto level_at_height = [&](float height_px) {
    const Image8 survey = rig.show({camera_for_height(scene, height_px, size), size}, Capture::survey).image;
    return std::ranges::max(survey.pixels, {}, [](Rgba8 pixel) { return pixel.b; }).b;
  };
  EXPECT_EQ(level_at_height(start_px * 1.1F), 0);
  EXPECT_EQ(level_at_height(start_px * 0.9F), 1);
  EXPECT_EQ(level_at_height(start_px * 0.45F), 2);
}

TEST(BillboardClouds, ShowAFlatPatternOfLeavesWhereItWas) {
  const Scene scene = scene_of_one(square_leaves({{0, 0.5F, 0}, {0, 1.5F, 0}, {0, 2.5F, 0}, {1, 0.5F, 0}}, 1));
  Rig rig(scene, "billboard_clouds", R"({"finest_tolerance": 0.05, "tolerance_px": 2})");
  const FrameResult frame = rig.measure(camera_for_height(scene, 60, size), size);
  EXPECT_LE(*frame.triangles, 4);
  EXPECT_NEAR(*frame.coverage, 1, 0.03);
  EXPECT_GT(*frame.leaves_kept, 0.95);
}

/// The greatest departure of `measure` from 1, over an orbit that passes overhead and shows clouds alone.
double worst_on_orbit(const Scene& scene, std::string_view settings, Measure measure) {
  double worst = 0;
  for (const FrameResult& frame :
       Rig(scene, "billboard_clouds", settings).measure(flight_along(PathShape::orbit, scene, {128, 72}, 6))) {
    EXPECT_LT(*frame.triangles, 0.2 * static_cast<double>(scene.triangle_count()));
    worst = std::max(worst, std::abs(*(frame.*measure) - 1));
  }
  return worst;
}

TEST(BillboardClouds, CoverWhatTheTreeDoesFromEverySideOnceCalibrated) {
  const Scene scene = scene_of_species("pine");
  const double calibrated = worst_on_orbit(scene, "{}", &FrameResult::coverage);
  EXPECT_LT(calibrated, 0.1);
  EXPECT_LT(calibrated, worst_on_orbit(scene, R"({"calibrate": false})", &FrameResult::coverage));
}

TEST(BillboardClouds, KeepTheTwigsOfABareTreeWithEitherWood) {
  Prototype bare = scene_of_species("oak").stands.front().prototype;
  bare.leaves.clear();
  const Scene scene = scene_of_one(bare);
  EXPECT_LT(worst_on_orbit(scene, R"({"wood": "mixed", "tolerance_px": 6})", &FrameResult::wood_coverage), 0.2);
  EXPECT_LT(worst_on_orbit(scene, R"({"wood": "planes", "tolerance_px": 6})", &FrameResult::wood_coverage), 0.2);
}

}  // namespace
}  // namespace forestlod::billboard_clouds
