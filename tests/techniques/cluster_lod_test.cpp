#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <nlohmann/json.hpp>

#include "core/base/random.hpp"
#include "core/experiment/image_measures.hpp"
#include "core/image/flip.hpp"
#include "core/tree/leaf_area.hpp"
#include "core/tree/species/species.hpp"
#include "techniques/cluster_lod/hierarchy.hpp"
#include "tests/support/built_technique.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gltf_validator.hpp"
#include "tests/support/sample_trees.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod::cluster_lod {
namespace {

Hierarchy hierarchy_of(const Prototype& prototype, bool preserve_area = true) {
  return build_hierarchy(prototype, measure_bounds(prototype).box, preserve_area);
}

std::vector<Mesh> seen_from(const Hierarchy& hierarchy, glm::vec3 eye, float allowed_rad) {
  return hierarchy.geometry.unpack(
      hierarchy.cut([&](const Node& node) { return error_shows(node.lod_sphere, node.error_m, eye, allowed_rad); }));
}

/// A bumpy torus whose triangles share no vertices, in stripes of two materials.
Prototype closed_mesh(int rings, int sides, Random random) {
  Prototype prototype{.materials = std::vector(2, square_leaves({}, 1).materials[0]), .wood = {{}, {.material = 1}}};
  for (Material& material : prototype.materials) material.tissue = Tissue::wood;
  std::vector<float> radii(static_cast<size_t>(rings) * static_cast<size_t>(sides));
  for (float& radius : radii) radius = random.between(0.9F, 1);
  const auto vertex_at = [&](glm::ivec2 at) {
    const glm::ivec2 wrapped = at % glm::ivec2(rings, sides);
    const glm::vec2 angles = glm::vec2(wrapped) / glm::vec2(rings, sides) * (2 * pi);
    const glm::vec3 out(std::cos(angles.x), 0, std::sin(angles.x));
    const glm::vec3 normal = out * std::cos(angles.y) + glm::vec3(0, std::sin(angles.y), 0);
    const int index = wrapped.x * sides + wrapped.y;
    return Vertex{out * 3.0F + normal * radii[static_cast<size_t>(index)], normal, glm::vec2(at) / 16.0F};
  };
  for (int cell = 0; cell < rings * sides; ++cell) {
    Mesh& mesh = prototype.wood[cell / sides < rings / 3 ? 1 : 0];
    for (const glm::ivec2 corner : {glm::ivec2(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
      mesh.indices.push_back(static_cast<uint32_t>(mesh.vertices.size()));
      mesh.vertices.push_back(vertex_at(glm::ivec2(cell / sides, cell % sides) + corner));
    }
  }
  return prototype;
}

/// Edges that no triangle runs the other way.
size_t open_edges(std::span<const Mesh> meshes) {
  std::map<std::array<float, 6>, int> balance;
  for (const Mesh& mesh : meshes) {
    for (size_t corner = 0; corner < mesh.indices.size(); ++corner) {
      const glm::vec3 from = mesh.vertices[mesh.indices[corner]].position;
      const glm::vec3 to = mesh.vertices[mesh.indices[corner % 3 == 2 ? corner - 2 : corner + 1]].position;
      ++balance[{from.x, from.y, from.z, to.x, to.y, to.z}];
      --balance[{to.x, to.y, to.z, from.x, from.y, from.z}];
    }
  }
  return static_cast<size_t>(std::ranges::count_if(balance, [](const auto& edge) { return edge.second > 0; }));
}

double area_of(std::span<const Mesh> meshes, const Prototype& prototype, Tissue tissue) {
  double area_m2 = 0;
  for (const Mesh& mesh : meshes) {
    const Material& material = prototype.materials[mesh.material];
    if (material.tissue != tissue) continue;
    for (size_t triangle = 0; triangle < mesh.triangles(); ++triangle) {
      const auto corner = [&](size_t index) { return mesh.vertices[mesh.indices[3 * triangle + index]]; };
      const glm::vec3 twice =
          glm::cross(corner(1).position - corner(0).position, corner(2).position - corner(0).position);
      area_m2 += glm::length(twice) / 2 *
                 opaque_share(material, {corner(0).uv, corner(1).uv, corner(2).uv}, 1 + 50'000 / mesh.triangles(),
                              triangle + 1000);
    }
  }
  return area_m2;
}

TEST(ClusterLod, EveryCutOfAClosedMeshIsWatertightAndHoldsItOnce) {
  Random random(1);
  for (const bool preserve_area : {false, true}) {
    const Prototype prototype = closed_mesh(160, 64, Random(preserve_area ? 2 : 3));
    ASSERT_EQ(open_edges(prototype.wood), 0);
    const Hierarchy hierarchy = hierarchy_of(prototype, preserve_area);
    const double source_m2 = area_of(prototype.wood, prototype, Tissue::wood);
    size_t fewest = count_triangles(prototype);
    for (int cut = 0; cut < 24; ++cut) {
      const glm::vec3 eye(random.between(-6, 6), random.between(-2, 2), random.between(-6, 6));
      const std::vector<Mesh> meshes =
          seen_from(hierarchy, eye * (cut % 4 == 0 ? 10.0F : 1.0F), std::exp2(random.between(-8, -2)));
      EXPECT_EQ(open_edges(meshes), 0) << cut;
      // A part that was drawn twice, or not at all, would leave no open edge if it were closed.
      const double share = area_of(meshes, prototype, Tissue::wood) / source_m2;
      EXPECT_LT(share, 1.1) << cut;
      EXPECT_GT(share, preserve_area ? 0.9 : 0) << cut;
      fewest = std::min(fewest, count_triangles(meshes));
    }
    EXPECT_LT(fewest, 500);
  }
}

RC_GTEST_PROP(ClusterLod, SmallClosedMeshesHaveNoCracks, ()) {
  const Prototype prototype =
      closed_mesh(*rc::gen::inRange(3, 60), *rc::gen::inRange(3, 30), Random(*rc::gen::arbitrary<uint64_t>()));
  const Hierarchy hierarchy = hierarchy_of(prototype, *rc::gen::arbitrary<bool>());
  RC_ASSERT(count_triangles(hierarchy.meshes_within(0)) == count_triangles(prototype));
  const float allowed_rad = std::exp2(-static_cast<float>(*rc::gen::inRange(0, 8)));
  RC_ASSERT(open_edges(seen_from(hierarchy, {*rc::gen::inRange(0, 20), 0, 0}, allowed_rad)) == 0U);
}

RC_GTEST_PROP(ClusterLod, ADegenerateSoupEndsAndKeepsItsTriangles, ()) {
  Random random(*rc::gen::arbitrary<uint64_t>());
  Prototype prototype = closed_mesh(3, 3, random);
  Mesh& soup = prototype.wood.front();
  // Few places, so that triangles repeat, share edges many ways and have no area.
  const float places = *rc::gen::element(1.0F, 2.0F, 5.0F);
  for (int corner = 3 * *rc::gen::inRange(0, 1500); corner > 0; --corner) {
    soup.indices.push_back(static_cast<uint32_t>(soup.vertices.size()));
    soup.vertices.push_back({glm::floor(glm::vec3(random.unit(), random.unit(), random.unit()) * places)});
  }
  const Hierarchy hierarchy = hierarchy_of(prototype, *rc::gen::arbitrary<bool>());
  RC_ASSERT(count_triangles(hierarchy.meshes_within(0)) == count_triangles(prototype));
  for (const Node& node : hierarchy.nodes) RC_ASSERT(std::isfinite(node.bounds.w + node.lod_sphere.w));
}

void expect_leaf_area_kept(const Scene& scene, const std::string& key = "area") {
  const Prototype& prototype = scene.stands.front().prototype;
  const Hierarchy hierarchy = hierarchy_of(prototype);
  const double source_m2 = area_of(expand_leaves(prototype, prototype.leaves), prototype, Tissue::leaf);
  const float height_m = scene.stands.front().bounds.height_m();
  std::vector<double> shares;
  for (int level = 0; level <= 12; ++level) {
    const float error_m = height_m * std::exp2(static_cast<float>(-level));
    const double kept_m2 = area_of(hierarchy.meshes_within(error_m), prototype, Tissue::leaf);
    EXPECT_NEAR(kept_m2, source_m2, 0.1 * source_m2) << error_m;
    shares.push_back(source_m2 > 0 ? kept_m2 / source_m2 : 1);
  }
  const auto [least, most] = std::ranges::minmax(shares);
  testing::Test::RecordProperty(key, fmt::format("{:.3f} to {:.3f}", least, most));
  // A hierarchy that stopped early would keep its area too.
  EXPECT_LT(count_triangles(hierarchy.meshes_within(4 * height_m)), 100);
}

TEST(ClusterLod, EveryLevelKeepsTheLeavesArea) {
  expect_leaf_area_kept(scene_from_json(R"({"trees": [{"species": "aspen"}]})"));
}

TEST(ClusterLod, CutOutFrondsSimplifyToTheEnd) {
  expect_leaf_area_kept(scene_from_json(R"({"trees": [{"species": "palm"}]})"));
}

TEST(ClusterLod, LeavesThatCannotBeCollapsedAreThinned) {
  Random random(1);
  std::vector<glm::vec3> centres(1500);
  for (glm::vec3& centre : centres) centre = {random.between(-2, 2), random.between(1, 5), random.between(-2, 2)};
  Prototype prototype = square_leaves(centres, 0.1F);
  // Four two-faced blades about a thin stem, which no collapse leaves unfolded.
  Mesh& leaf = prototype.base_leaves.front() = {};
  for (uint32_t side = 0; side < 8; ++side) {
    const float angle = static_cast<float>(side) * pi / 4;
    const glm::vec3 out = glm::vec3(std::cos(angle), 0, std::sin(angle)) * (side % 2 == 0 ? 0.03F : 1);
    for (const float y : {-1.0F, 1.0F}) leaf.vertices.push_back({out + glm::vec3(0, y, 0)});
    for (const uint32_t corner : {0U, 2U, 3U, 0U, 3U, 1U}) leaf.indices.push_back((2 * side + corner) % 16);
  }
  expect_leaf_area_kept(scene_of_one(prototype));
  EXPECT_LT(count_triangles(hierarchy_of(prototype, false).meshes_within(20)), 100);
}

TEST(ClusterLod, TheDeviceDrawsTheCutThatTheHostFinds) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "aspen", "count": 6, "prototypes": 2}]})");
  const View view{{{0, 6, 25}, {0, 6, 0}}, {200, 120}};
  size_t expected = 0;
  for (const Stand& stand : scene.stands) {
    const Hierarchy hierarchy = hierarchy_of(stand.prototype);
    for (const Tree& tree : stand.trees) {
      const glm::vec3 eye = turn_to_tree(tree, view.camera.eye - tree.position) / tree.scale;
      expected += count_triangles(seen_from(hierarchy, eye, 1 / view.focal_px()));
    }
  }
  ASSERT_LT(expected, scene.triangle_count() * 3 / 4);
  Rig rig(scene, "cluster_lod", R"({"raster": "vertex", "frustum_culling": false})");
  EXPECT_EQ(rig.show(view, Capture::counts).triangles, expected);
}

TEST(ClusterLod, AtItsFinestItDrawsWhatFullDraws) {
  Scene scene = scene_from_json(R"({"trees": [{"species": "aspen"}]})");
  scene.environment = {.wind_m_s = 12, .autumn = 0.6F, .drop = 0.3F};
  const View view{.camera = camera_for_height(scene, 200, {200, 240}),
                  .size_px = {200, 240},
                  .time_s = 1,
                  .environment = scene.environment};
  const Image8 whole = Rig(scene, "full", R"({"api": "vulkan"})").show(view).image;
  EXPECT_LT(mean_flip(whole, Rig(scene, "cluster_lod", R"({"raster": "vertex", "error_px": 0.01})").show(view).image),
            0.002);
}

TEST(SlowClusterLod, WithoutPreserveAreaAFilmBroadleafLosesItsFarLeaves) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "aspen", "grade": "film"}]})");
  Rig plain(scene, "cluster_lod", R"({"raster": "vertex", "preserve_area": false})");
  Rig preserved(scene, "cluster_lod", R"({"raster": "vertex"})");
  const auto coverage = [&](Rig& rig, int height_px) {
    const glm::ivec2 size(height_px, height_px * 11 / 10);
    return *rig.measure(camera_for_height(scene, static_cast<float>(height_px), size), size).coverage;
  };
  EXPECT_GT(coverage(plain, 1200), 0.85);
  EXPECT_LT(coverage(plain, 100), 0.05);
  EXPECT_NEAR(coverage(preserved, 100), 1, 0.2);
}

class SlowClusterLodArea : public testing::TestWithParam<std::string_view> {};

TEST_P(SlowClusterLodArea, IsKeptAtEveryLevelInBothGrades) {
  for (const char* grade : {"game", "film"}) {
    SCOPED_TRACE(grade);
    expect_leaf_area_kept(scene_from_json(Json{{"trees", {{{"species", GetParam()}, {"grade", grade}}}}}.dump()),
                          grade);
  }
}

TEST_P(SlowClusterLodArea, GivesThisCoverageAlongADolly) {
  for (const char* grade : {"game", "film"}) {
    SCOPED_TRACE(grade);
    // Equal area covers too much once it is spread out. The doc page has the figures.
    const auto [least, most] = std::ranges::minmax(
        expect_coverage_holds(scene_from_json(Json{{"trees", {{{"species", GetParam()}, {"grade", grade}}}}}.dump()),
                              "cluster_lod", 0.25, R"({"raster": "vertex"})"));
    EXPECT_GT(least, 0.85);
    RecordProperty(grade, fmt::format("{:.2f} to {:.2f}", least, most));
  }
}

INSTANTIATE_TEST_SUITE_P(Presets, SlowClusterLodArea, testing::ValuesIn(preset_names()),
                         [](const auto& test) { return std::string(test.param); });

TEST(SlowClusterLod, SampleTreesKeepTheirLeavesArea) {
  SKIP_WITHOUT_SAMPLES();
  for (const std::string file : sample_trees) {
    SCOPED_TRACE(file);
    expect_leaf_area_kept(scene_of_model(sample_file("trees/" + file)), std::filesystem::path(file).stem());
  }
}

TEST(ClusterLod, ItsExportedLevelsAreValidAndGrowCoarser) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "aspen"}]})");
  const TempFolder folder;
  const Json levels = export_first_stand(scene, "cluster_lod", folder)["levels"];
  ASSERT_GE(levels.size(), 4);
  EXPECT_EQ(levels.front()["triangles"], scene.triangle_count());
  EXPECT_LT(levels.back()["triangles"], 100);
  // The coarsest is given the least error at which a run draws it.
  const float coarsest_m = levels.back()["error_m"];
  EXPECT_GT(count_triangles(hierarchy_of(scene.stands.front().prototype).meshes_within(coarsest_m / 1.3F)),
            levels.back()["triangles"]);
  for (size_t level = 1; level < levels.size(); ++level) {
    EXPECT_LT(levels[level]["ends_px_per_m"], levels[level - 1]["ends_px_per_m"]);
    const std::filesystem::path file = folder.path() / levels[level]["file"].get<std::string>();
    EXPECT_EQ(scene_of_model(file).triangle_count(), levels[level]["triangles"]);
    if (level == 2) expect_valid_gltf(file);
  }
}

}  // namespace
}  // namespace forestlod::cluster_lod
