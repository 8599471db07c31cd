#include "techniques/cells_impostors/impostor.hpp"
#include "tests/techniques/cells_impostors_fixtures.hpp"

namespace forestlod::cells_impostors {
namespace {

TEST(CellsImpostors, ImpostorsHoldFromUnderTheCrownToOverTheZenith) {
  Scene scene = aspen();
  scene.stands.front().trees = {upright_tree({0, 30, 0}, 1)};
  Rig rig(scene, name, always_impostors);
  for (const float elevation_deg : {-20.F, 0.F, 30.F, 60.F, 85.F, 90.F, 100.F, 150.F}) {
    const FrameResult frame = rig.measure(looking_from(scene, 20, elevation_deg), {96, 96});
    EXPECT_NEAR(*frame.coverage, 1, 0.1) << elevation_deg;
    EXPECT_GT(*frame.leaves_kept, 0.85) << elevation_deg;
    EXPECT_LT(*frame.flip, 0.2) << elevation_deg;
  }
}

TEST(CellsImpostors, CrossingImpostorsMeetWhereTheirMeshesDo) {
  Scene scene = wall();
  std::vector<Tree>& trees = scene.stands.front().trees;
  trees = {upright_tree({0, 0, 0}, 0.7F), upright_tree({0, 0, 0}, -0.7F)};
  trees[0].tint = {1, 0, 0};
  trees[1].tint = {0, 1, 0};
  const Image8 picture = Rig(scene, name, always_impostors).show({looking_from(scene, 0, 0), size}).image;
  // The first wall's left end is the nearer.
  for (int x = 40; x < 60; ++x) {
    EXPECT_GT(picture.at(x, 64).r, picture.at(x, 64).g) << x;
    EXPECT_GT(picture.at(127 - x, 64).g, picture.at(127 - x, 64).r) << x;
  }
}

TEST(CellsImpostors, ALeaningTreesViewsHaveEmptyBordersAndEveryMipKeepsTheirCoverage) {
  const Scene palm = scene_from_json(R"({"trees": [{"species": {"preset": "palm", "controls": {"lean": 30}}}]})");
  ASSERT_GT(glm::length(glm::vec2(palm.stands[0].crown.centre.x, palm.stands[0].crown.centre.z)), 2);
  const Atlas atlas = bake_impostor(palm.stands[0], {.size_px = 32}).atlas;
  ASSERT_EQ(atlas.cells.size(), 64);
  for (const glm::ivec4 cell : atlas.cells) {
    for (int y = 0; y < cell.w; ++y) {
      for (int x = 0; x < cell.z; ++x) {
        const bool border = x == 0 || y == 0 || x == cell.z - 1 || y == cell.w - 1;
        ASSERT_FALSE(border && atlas.albedo.mips.front().at(cell.x + x, cell.y + y).a > 0);
      }
    }
  }
  const auto opacity = [](const Image8& mip) {
    double sum = 0;
    for (const Rgba8 texel : mip.pixels) sum += texel.a;
    return sum / static_cast<double>(mip.pixels.size());
  };
  for (const Image8& mip : atlas.albedo.mips) EXPECT_NEAR(opacity(mip) / opacity(atlas.albedo.mips.front()), 1, 0.02);
}

TEST(CellsImpostors, FullSphereImpostorsHoldAllTheWayRound) {
  Scene scene = scene_from_json(R"({"trees": [{"species": "maple"}]})");
  scene.stands.front().trees = {upright_tree({0, 80, 0}, 1)};
  Rig rig(scene, name, R"({"lod_scale": 0.02, "impostor_size_px": 64, "impostor_dome": "sphere"})");
  for (const float elevation_deg : {-90.F, -75.F, -45.F, -15.F, 0.F, 40.F, 90.F}) {
    const FrameResult frame = rig.measure(looking_from(scene, 2 * elevation_deg, elevation_deg), {96, 96});
    EXPECT_NEAR(*frame.coverage, 1, 0.1) << elevation_deg;
    EXPECT_GT(*frame.leaves_kept, 0.88) << elevation_deg;
    EXPECT_LT(*frame.flip, 0.3) << elevation_deg;
  }
}

/// The lowest row of a column that is mostly tree, or 0.
int foot_row(const Cover& cover, int x) {
  int y = cover.leaf.height - 1;
  while (y > 0 && cover.leaf.at(x, y) + cover.wood.at(x, y) < 0.5F) --y;
  return y;
}

/// Buries the tree up to the middle of its crown, in ground that rises 1 in 2 toward +X.
void expect_to_meet_the_slope(const Stand& stand, std::initializer_list<float> azimuths_deg, double within_px) {
  const TempFolder folder;
  const std::filesystem::path slope =
      folder.write("slope.asc", "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 60\n0 30 60\n0 30 60\n0 30 60\n");
  Scene scene =
      scene_from_json(R"({"terrain": {"heightmap": ")" + slope.string() + R"("}, "trees": [{"species": "bush"}]})");
  const glm::vec3 foot = scene.stands.front().trees.front().position;
  scene.stands = {stand};
  scene.stands.front().trees = {upright_tree(foot - glm::vec3(0, stand.crown.centre.y, 0))};
  for (const char* ratio : {"1000", "1"}) {
    Rig rig(scene, name, std::string(R"({"lod_scale": 0.02, "far_impostor_ratio": )") + ratio + "}");
    for (const float azimuth_deg : azimuths_deg) {
      const View view{looking_from(scene, azimuth_deg, 15), size};
      const Cover truth = Reference(scene, {}).frame(view).cover;
      const Cover seen = cover_of(rig.show(view, Capture::survey).image);
      double off_px = 0;
      for (int x = 44; x < 84; ++x) off_px += std::abs(foot_row(seen, x) - foot_row(truth, x)) / 40.0;
      // Unburied, it would reach 30 rows lower.
      EXPECT_LT(off_px, within_px) << ratio << " " << azimuth_deg;
      EXPECT_NEAR(total(seen.leaf) / total(truth.leaf), 1, 0.15) << ratio << " " << azimuth_deg;
    }
  }
}

TEST(CellsImpostors, AnImpostorSunkIntoASlopeMeetsTheGroundWhereTheMeshDoes) {
  expect_to_meet_the_slope(wall().stands.front(), {0, -40}, 1);
  // The edge of a real crown is loose leaves at many depths, which one step of parallax blurs.
  expect_to_meet_the_slope(scene_from_json(R"({"trees": [{"species": "maple"}]})").stands.front(), {-20, -90}, 5);
}

TEST(CellsImpostors, ImpostorsCastShadowsUnlessToldNotTo) {
  const Scene scene = aspen();
  const View view{.camera = looking_from(scene, 0, 20),
                  .size_px = size,
                  .environment = {.shadows = true, .shadow_cascades = 1, .shadow_map_px = 256}};
  for (const bool cast : {true, false}) {
    Rig rig(scene, name,
            std::string(R"({"lod_scale": 0.02, "impostor_size_px": 16, "impostor_shadows": )") +
                (cast ? "true}" : "false}"),
            {.shadows = true});
    EXPECT_EQ(rig.show(view, Capture::counts).shadow_triangles, cast ? 2 : 0);
  }
}

}  // namespace
}  // namespace forestlod::cells_impostors
