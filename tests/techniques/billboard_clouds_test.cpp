#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/experiment/image_measures.hpp"
#include "core/tree/species/species.hpp"
#include "techniques/billboard_clouds/cloud.hpp"
#include "techniques/billboard_clouds/layout.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sample_trees.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod::billboard_clouds {
namespace {

constexpr std::string_view name = "billboard_clouds";
constexpr glm::ivec2 size{128, 96};

Scene scene_of_species(std::string_view species, std::string_view grade = "game") {
  return scene_from_json(Json{{"trees", {{{"species", species}, {"grade", grade}}}}}.dump());
}

/// Of a vertex from its billboard's plane. Expects each leaf and triangle to be drawn once.
float greatest_distance_m(const Layout& layout, const Prototype& tree) {
  float greatest_m = 0;
  size_t triangles = count_triangles(layout.parts->limbs);
  std::set<std::tuple<const Leaf*, const Mesh*, uint32_t>> seen;
  for (const auto& [quad, sources] : layout.billboards) {
    const auto add = [&](glm::vec3 point) {
      greatest_m = std::max(greatest_m, std::abs(glm::dot(point - quad.centre, quad.normal())));
    };
    for (const auto& [leaf, mesh, triangle] : sources) {
      EXPECT_TRUE(seen.emplace(leaf, mesh, triangle).second);
      triangles += leaf ? tree.base_leaves[leaf->base].triangles() : 1;
      if (leaf) {
        for (const Vertex& vertex : tree.base_leaves[leaf->base].vertices) add(leaf->place(vertex.position));
      } else {
        for (const uint32_t index : std::span(mesh->indices).subspan(size_t{triangle} * 3, 3))
          add(mesh->vertices[index].position);
      }
    }
  }
  EXPECT_EQ(triangles, count_triangles(tree));
  return greatest_m;
}

TEST(BillboardClouds, PutEachLeafAndTwigOnOneBillboardWithinTheToleranceThatTheyReport) {
  constexpr float tolerance_m = 1.2F;
  for (const char* species : {"oak", "palm"}) {
    const Scene scene = scene_of_species(species);
    const Stand& stand = scene.stands.front();
    for (const Method method : {Method::density, Method::stochastic}) {
      const Layout layout = Planner(stand, {.method = method}).at_tolerance(tolerance_m);
      const float found_m = greatest_distance_m(layout, stand.prototype);
      EXPECT_LE(found_m, tolerance_m * 1.001F) << species;
      EXPECT_NEAR(greatest_distance_m(layout.slabs, stand.prototype), found_m, 0.001) << species;
    }
  }
}

TEST(BillboardClouds, GetCheaperAsTheToleranceDoubles) {
  const Scene scene = scene_of_species("aspen");
  const std::vector<Cloud> clouds = bake_clouds(scene.stands.front(), {.finest_tolerance = 0.15F});
  ASSERT_GE(clouds.size(), 3);
  EXPECT_FLOAT_EQ(clouds[0].tolerance_m, 0.15F * scene.stands.front().bounds.sphere.radius);
  for (size_t level = 1; level < clouds.size(); ++level) {
    EXPECT_FLOAT_EQ(clouds[level].tolerance_m, 2 * clouds[level - 1].tolerance_m);
    EXPECT_LT(clouds[level].planes, clouds[level - 1].planes);
    EXPECT_FALSE(clouds[level].limbs.empty());
  }
}

TEST(BillboardClouds, AFewFlatLeavesDoNotDrawAllTheBentOnesOntoTheirPlane) {
  const Scene scene = scene_of_species("palm");
  const Stand& stand = scene.stands.front();
  const Planner planner(stand, {});
  // Its fronds count as flat one by one over this range. Fewer than three planes vanish from some side.
  for (const float share : {0.9F, 1.0F, 1.1F, 1.2F})
    EXPECT_GE(planner.at_tolerance(share * stand.bounds.sphere.radius).slabs.size(), 3) << share;
}

TEST(BillboardClouds, MeetAndUseABudgetThatHalvesAtEachLevel) {
  const Scene scene = scene_of_species("oak");
  for (const CloudSettings& settings :
       {CloudSettings{.plane_budget = 80, .calibrate = false},
        {.method = Method::stochastic, .plane_budget = 80, .calibrate = false, .wood = Wood::planes}}) {
    const std::vector<Cloud> clouds = bake_clouds(scene.stands.front(), settings);
    ASSERT_GE(clouds.size(), 2);
    EXPECT_GT(clouds.front().triangles(), 2 * 60);
    for (size_t budget = 80; const Cloud& cloud : clouds) {
      EXPECT_LE(cloud.triangles(), 2 * budget);
      EXPECT_LE(cloud.error_m, cloud.tolerance_m);
      budget /= 2;
    }
  }
}

TEST(BillboardClouds, SayWhyABudgetCannotBeMetAndWhatWouldWork) {
  const Scene scene = scene_of_species("aspen");
  const Stand& stand = scene.stands.front();
  const std::string message = input_error_of([&] { bake_clouds(stand, {.plane_budget = 3}); });
  EXPECT_TRUE(message.starts_with("billboard_clouds.plane_budget: 3 cannot be met for aspen")) << message;
  const std::string advice = "use a budget of ";
  const int enough = std::stoi(message.substr(message.find(advice) + advice.size()));
  EXPECT_LE(bake_clouds(stand, {.plane_budget = enough}).front().triangles(), 2 * enough);
  EXPECT_LE(bake_clouds(stand, {.plane_budget = 3, .max_tilt_deg = 90, .wood = Wood::planes}).front().triangles(), 6);
}

double covered_texels(const Atlas& atlas, glm::ivec4 cell, int mip) {
  const glm::ivec4 rect = cell >> mip;
  double sum = 0;
  for (int y = 0; y < rect.w; ++y) {
    for (int x = 0; x < rect.z; ++x)
      sum += atlas.albedo.mips.at(static_cast<size_t>(mip)).at(rect.x + x, rect.y + y).a / 255.0;
  }
  return std::ldexp(sum, 2 * mip);
}

TEST(BillboardClouds, EveryMipOfEveryAtlasCoversWhatTheFinestDoes) {
  const Scene scene = scene_of_species("birch");
  for (const Cloud& cloud : bake_clouds(scene.stands.front(), {})) {
    std::vector<double> sums(cloud.atlas.albedo.mips.size());
    ASSERT_GE(sums.size(), 3);
    for (const glm::ivec4 cell : cloud.atlas.cells) {
      // A cell's mips end where its shorter side is one texel.
      const int last = static_cast<int>(std::log2(std::min(cell.z, cell.w)));
      for (int mip = 0; double& sum : sums) sum += covered_texels(cloud.atlas, cell, std::min(mip++, last));
    }
    for (const double sum : sums) EXPECT_NEAR(sum / sums.front(), 1, 0.02);
  }
}

/// A solid surface with no leaves: a dome 4 m across, which bulges toward +Z.
Prototype wooden_dome() {
  Prototype dome = square_leaves({}, 1);
  dome.base_leaves.clear();
  dome.materials.front().tissue = Tissue::wood;
  Mesh& mesh = dome.wood.emplace_back();
  constexpr uint32_t side = 65;
  for (uint32_t index = 0; index < side * side; ++index) {
    const glm::vec2 across = glm::vec2(index % side, index / side) / 32.0F - 1.0F;
    const glm::vec3 outward = glm::normalize(glm::vec3(across * 2.0F, 1));
    mesh.vertices.push_back({outward * 2.0F + glm::vec3(0, 2, 0), outward});
    if (index % side == 0 || index < side) continue;
    mesh.indices.insert(mesh.indices.end(),
                        {index, index - 1, index - side - 1, index, index - side - 1, index - side});
  }
  return dome;
}

TEST(SlowBillboardClouds, FillTheCracksBetweenTheWoodsPlanes) {
  const Scene scene = scene_of_one(wooden_dome());
  const auto holes_px = [&](bool fill) {
    const Json settings{{"wood", "planes"},          {"finest_tolerance", 0.04}, {"tolerance_px", 4},
                        {"texels_per_tolerance", 4}, {"calibrate", false},       {"max_tilt_deg", 90},
                        {"fill_cracks", fill}};
    Rig rig(scene, name, settings.dump());
    rig.renderer().update({camera_for_height(scene, 100, size), size});
    // The middle of the dome fills this view.
    const Captured counts = rig.renderer().draw({{{0, 2, 20}, {0, 2, 0}, 6}, {96, 96}}, Capture::counts);
    EXPECT_LT(counts.triangles, 200);
    return 96 * 96 - total(cover_of(counts.image).wood);
  };
  const double cracked_px = holes_px(false);
  EXPECT_GT(cracked_px, 100);
  EXPECT_LT(holes_px(true), cracked_px / 3);
}

TEST(BillboardClouds, StartWhereTheirToleranceCoversTheSetPixels) {
  const Scene scene = scene_of_species("aspen");
  const TreeBounds& bounds = scene.stands.front().bounds;
  Rig rig(scene, name, R"({"finest_tolerance": 0.2, "tolerance_px": 6})");
  const float start_px = 6 * bounds.height_m() / (0.2F * bounds.sphere.radius);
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
  Rig rig(scene, name, R"({"finest_tolerance": 0.05, "tolerance_px": 2})");
  const FrameResult frame = rig.measure(camera_for_height(scene, 60, size), size);
  EXPECT_LE(*frame.triangles, 4);
  EXPECT_NEAR(*frame.coverage, 1, 0.03);
  EXPECT_GT(*frame.leaves_kept, 0.95);
}

/// The greatest departure of `measure` from 1, over an orbit that passes overhead and shows clouds alone.
double worst_on_orbit(const Scene& scene, std::string_view settings, Measure measure) {
  double worst = 0;
  for (const FrameResult& frame :
       Rig(scene, name, settings).measure(flight_along(PathShape::orbit, scene, {128, 72}, 6))) {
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
  EXPECT_LT(worst_on_orbit(scene, R"({"wood": "mixed", "tolerance_px": 16})", &FrameResult::wood_coverage), 0.2);
  EXPECT_LT(worst_on_orbit(scene, R"({"wood": "planes", "tolerance_px": 16})", &FrameResult::wood_coverage), 0.2);
}

TEST(SlowBillboardClouds, SpreadPlanesKeepAWillowFromAbove) {
  const Scene scene = scene_of_species("willow");
  const auto coverage = [&](std::string_view settings) {
    return *Rig(scene, name, settings).measure({{0, 60, 0}, {0, 0, 0}}, size).coverage;
  };
  EXPECT_NEAR(coverage(R"({"finest_tolerance": 0.8, "tolerance_px": 30})"), 1, 0.12);
  EXPECT_LT(coverage(R"({"finest_tolerance": 0.8, "tolerance_px": 30, "spread_planes": false})"), 0.8);
}

/// Rings of cameras from the horizon to the zenith, at which the tree is 64 pixels high when seen from the side.
Flight from_every_side(const Scene& scene) {
  const Stand& stand = scene.stands.front();
  const glm::vec3 centre = stand.sphere_of(stand.trees.front()).centre;
  Flight flight{.size_px = {144, 144}};
  Camera camera{.target = centre, .fov_deg = 10};
  const float distance_m = stand.bounds.height_m() * stand.trees.front().scale * camera.focal_px(flight.size_px.y) / 64;
  for (const auto& [elevation_deg, count] : {std::pair{0.F, 8}, {20, 5}, {45, 5}, {68, 3}, {89, 1}}) {
    for (int step = 0; step < count; ++step) {
      const float azimuth = 2 * pi * static_cast<float>(step) / static_cast<float>(count) + elevation_deg;
      const float elevation = glm::radians(elevation_deg);
      const glm::vec3 level(std::sin(azimuth), 0, std::cos(azimuth));
      camera.eye = centre + (level * std::cos(elevation) + glm::vec3(0, std::sin(elevation), 0)) * distance_m;
      flight.measured.push_back(static_cast<int>(flight.moments.size()));
      flight.moments.push_back({camera, scene.environment});
    }
  }
  return flight;
}

void expect_fifty_quads_cover(const Scene& scene) {
  // The finest cloud shows from a little over 64 pixels down.
  const Stand& stand = scene.stands.front();
  const float tolerance_m = bake_clouds(stand, {.plane_budget = 50, .calibrate = false}).front().tolerance_m;
  Rig rig(scene, name,
          Json{{"plane_budget", 50}, {"tolerance_px", 1.03 * 64 * tolerance_m / stand.bounds.height_m()}}.dump());
  double worst = 0;
  for (const FrameResult& frame : rig.measure(from_every_side(scene))) {
    EXPECT_LE(*frame.triangles, 100);
    EXPECT_NEAR(*frame.coverage, 1, 0.1) << "view " << frame.tick;
    worst = std::max(worst, std::abs(*frame.coverage - 1));
  }
  testing::Test::RecordProperty("worst", fmt::format("{:.3f}", worst));
}

void expect_the_band(const Scene& scene, const std::string& key = "coverage") {
  const auto [least, most] = std::ranges::minmax(expect_coverage_holds(scene, name));
  testing::Test::RecordProperty(key, fmt::format("{:.2f} to {:.2f}", least, most));
}

class SlowBillboardCloudsSpecies : public testing::TestWithParam<std::string_view> {};

TEST_P(SlowBillboardCloudsSpecies, GameGradeHoldsItsCoverageAlongADolly) {
  expect_the_band(scene_of_species(GetParam()));
}
TEST_P(SlowBillboardCloudsSpecies, FilmGradeHoldsItsCoverageAlongADolly) {
  expect_the_band(scene_of_species(GetParam(), "film"));
}
TEST_P(SlowBillboardCloudsSpecies, FiftyQuadsCoverTheGameGradeFromEverySide) {
  expect_fifty_quads_cover(scene_of_species(GetParam()));
}
TEST_P(SlowBillboardCloudsSpecies, FiftyQuadsCoverTheFilmGradeFromEverySide) {
  expect_fifty_quads_cover(scene_of_species(GetParam(), "film"));
}

INSTANTIATE_TEST_SUITE_P(Presets, SlowBillboardCloudsSpecies, testing::ValuesIn(preset_names()),
                         [](const auto& test) { return std::string(test.param); });

TEST(SlowBillboardClouds, SampleTreesHoldTheirCoverageAlongADolly) {
  SKIP_WITHOUT_SAMPLES();
  for (const std::string file : sample_trees) {
    SCOPED_TRACE(file);
    const Scene scene = scene_of_model(sample_file("trees/" + file));
    if (scene.stands.front().prototype.leaves.empty()) {
      EXPECT_LT(bake_clouds(scene.stands.front(), {}).back().triangles(), scene.triangle_count());
    } else {
      expect_the_band(scene, file);
    }
  }
}

}  // namespace
}  // namespace forestlod::billboard_clouds
