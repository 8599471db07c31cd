#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include <set>
#include <sstream>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/experiment/image_measures.hpp"
#include "core/experiment/statistics.hpp"
#include "core/image/flip.hpp"
#include "techniques/broadleaf/drawer.hpp"
#include "tests/support/built_technique.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gltf_validator.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod::broadleaf {
namespace {

Scene aspen() { return scene_from_json(R"({"trees": [{"species": "aspen"}]})"); }

class Broadleaf : public testing::Test {
 protected:
  void SetUp() override {
    if (!test_gpu().info().mesh_shaders) GTEST_SKIP() << "no mesh shaders";
  }
};

TEST_F(Broadleaf, AtItsFinestItDrawsWhatFullDraws) {
  // Two leaf materials, and a base leaf too large for one chunk.
  Prototype prototype = scene_from_json(R"({"trees": [{"species": "aspen"}]})").stands[0].prototype;
  Mesh clump = expand_leaves(prototype, std::span(prototype.leaves).first(150)).front();
  clump.material = static_cast<uint32_t>(prototype.materials.size());
  prototype.materials.push_back(square_leaves({}, 1).materials[0]);
  prototype.leaves.push_back({.position = {1, 0, 0}, .base = static_cast<uint32_t>(prototype.base_leaves.size())});
  prototype.base_leaves.push_back(clump);
  const Scene scene = scene_of_one(prototype);

  const View view{camera_for_height(scene, 200, {240, 240}), {240, 240}};
  Rig finest(scene, "broadleaf", R"({"threshold_px": 1, "wood_tolerance": 0})");
  Rig full(scene, "full", R"({"api": "vulkan"})");
  const Captured counts = finest.show(view, Capture::counts);
  const Mask mask = near_trees(cover_of(counts.image));
  EXPECT_EQ(counts.triangles, scene.triangle_count());
  EXPECT_LT(tree_flip(full.show(view).image, mask, finest.show(view).image, mask).value(), 0.02);
}

TEST_F(Broadleaf, CullsNoLeafAtTheEdgeOfAnOddFrame) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "oak"}]})");
  Rig rig(scene, "broadleaf", R"({"threshold_px": 1, "wood_tolerance": 0})");
  const View inside{{{2, 8, 3}, {-3, 9, -2}}, {333, 187}};
  const Captured culled = rig.show(inside, Capture::counts);
  const Captured whole = Rig(scene, "full", R"({"api": "vulkan"})").show(inside, Capture::counts);
  EXPECT_LT(culled.triangles, whole.triangles * 9 / 10);
  const auto fragments = [](const Captured& frame) {
    return std::accumulate(frame.fragments.pixels.begin(), frame.fragments.pixels.end(), 0.0);
  };
  EXPECT_NEAR(fragments(culled) / fragments(whole), 1, 0.001);
}

/// Keeps hold of the drawer, to ask what it visited.
class Watched final : public Technique, public vk::Uploadable {
 public:
  explicit Watched(Raster raster) { settings_.traversal = {.raster = raster, .occlusion_culling = false}; }
  Params params() override { return {}; }
  Api api() const override { return Api::vulkan; }
  void build(const Scene& scene, const BuildContext& /*context*/) override {
    built.scene = &scene;
    for (const Stand& stand : scene.stands) {
      built.forests.push_back(build_forest(stand.prototype, stand.bounds, {}));
      built.woods.push_back(build_wood(stand.prototype, stand.bounds.box));
    }
  }
  std::unique_ptr<vk::Drawer> upload(vk::Factory& factory) const override {
    auto made = std::make_unique<Drawer>(factory, built, settings_);
    drawer = made.get();
    return made;
  }

  Built built;
  mutable const Drawer* drawer = nullptr;

 private:
  DrawSettings settings_{.fade_band = 0};
};

/// The talk's traversal, by plain recursion in the world's space.
struct HostWalk {
  void visit(const LodForest& forest, const Tree& tree, uint32_t number, uint32_t index, uint32_t height) {
    visited.insert({height, number, index});
    Node node = height > 0 ? forest.node(index) : Node{};
    if (height == 0) {
      const Quad quad = forest.references.quad_of(index);
      node = {quad.centre, forest.references.sphere_of(index).radius, quad.tangent, quad.binormal};
    }
    const glm::vec3 centre = to_world(tree, node.centre);
    if (!sphere_in_frustum(view.frustum(), centre, node.radius * tree.scale)) return;
    const float distance_m = glm::distance(centre, view.camera.eye);
    const glm::vec3 sight = (centre - view.camera.eye) / distance_m;
    const auto length_px = [&](glm::vec3 half_edge) {
      const glm::vec3 edge = turn_to_world(tree, half_edge) * (2 * tree.scale);
      return glm::length(edge - sight * glm::dot(edge, sight)) * view.focal_px() / distance_m;
    };
    if (length_px(node.tangent) + length_px(node.binormal) < 32 && distance_m > node.radius * tree.scale) {
      triangles += 2;
    } else if (height == 0) {
      triangles += 2;
      ++whole_leaves;
    } else {
      for (uint32_t child = 0; child < node.child_count; ++child)
        visit(forest, tree, number, node.first_child + child, height - 1);
    }
  }

  View view;
  std::set<std::array<uint32_t, 3>> visited;
  uint64_t triangles = 0;
  int whole_leaves = 0;
};

TEST_F(Broadleaf, TheDeviceDrawsTheNodesThatAPlainTraversalDoes) {
  Scene scene = scene_from_json(R"({"trees": [{"species": "aspen", "count": 30, "prototypes": 2}]})");
  // Its cards are 2 triangles each, as quads are.
  for (Stand& stand : scene.stands) stand.prototype.wood.clear();
  const glm::vec3 crown = scene.stands.front().sphere_of(scene.stands.front().trees.front()).centre;
  const View view{{crown + glm::vec3(1, 0, 4), {0, 8, 0}}, {200, 120}};
  for (const Raster raster : {Raster::mesh, Raster::vertex}) {
    auto technique = std::make_unique<Watched>(raster);
    const Watched& watched = *technique;
    Rig rig(scene, std::move(technique));
    const uint64_t triangles = rig.show(view, Capture::counts).triangles;

    HostWalk host{view};
    for (uint32_t stand = 0, number = 0; stand < scene.stands.size(); ++stand) {
      const LodForest& forest = watched.built.forests[stand];
      for (const Tree& tree : scene.stands[stand].trees) {
        const bool in_view =
            sphere_in_frustum(view.frustum(), to_world(tree, forest.bounds.centre), forest.bounds.radius * tree.scale);
        for (uint32_t root = 0; in_view && root < forest.root_count; ++root)
          host.visit(forest, tree, number, root, forest.root_height);
        ++number;
      }
    }
    std::set<std::array<uint32_t, 3>> on_device;
    for (uint32_t height = 0; height <= watched.built.forests.front().root_height; ++height) {
      for (const glsl::Item& item : watched.drawer->visited(height))
        EXPECT_TRUE(on_device.insert({height, item.tree, item.index}).second);
    }
    ASSERT_GT(host.whole_leaves, 0);
    EXPECT_TRUE(on_device == host.visited) << on_device.size() << " and " << host.visited.size();
    EXPECT_EQ(triangles, host.triangles);
  }
}

TEST(BroadleafMerge, TheLiteralFitTakesThePlaneThatShowsMostAndLosesTheRest) {
  // Two leaves face +Z and one faces +X, in a row along X.
  Prototype prototype = square_leaves({{-3, 1, 0}, {3, 1, 0}, {0, 1, 0}}, 1);
  prototype.leaves.back().rotation = glm::angleAxis(pi / 2, glm::vec3(0, 1, 0));
  prototype.leaves.back().scale = 0.5F;
  const LodForest forest =
      build_forest(prototype, measure_bounds(prototype), {.merge = Merge::literal, .cell_texels = 64});
  ASSERT_EQ(forest.nodes.size(), 1);
  const Quad root = quad_of(forest.node(0));
  EXPECT_NEAR(root.normal().z, 1, 1e-3);
  const double area_m2 = 4 * glm::length(root.tangent) * glm::length(root.binormal);
  EXPECT_NEAR(area_m2, 7, 0.05);
  EXPECT_NEAR(area_m2 * forest.atlas.albedo.mips.back().pixels.front().a / 255, 2, 0.06);
}

TEST(BroadleafDepthOffset, PutsEachLeafOfAMergedQuadAtItsOwnDepth) {
  // A wall of wood stands between two leaves, and in front of the quad that merges them.
  Prototype prototype = square_leaves({{-1, 2, 1}, {1, 2, -1}}, 1);
  prototype.materials.push_back(prototype.materials.front());
  prototype.materials.back().tissue = Tissue::wood;
  prototype.wood = expand_tree(square_leaves({{0, 2, 0.4F}}, 4));
  prototype.wood.front().material = 1;
  prototype.wood.front().stalks.clear();
  const Scene scene = scene_of_one(prototype);
  const View view{{{0, 2, 40}, {0, 2, 0}, 8}, {100, 100}};
  const auto leaf_px = [&](bool offset) {
    const Json settings{{"raster", "vertex"}, {"threshold_px", 128}, {"depth_offset", offset}};
    return total(cover_of(Rig(scene, "broadleaf", settings.dump()).show(view, Capture::survey).image).leaf);
  };
  EXPECT_EQ(leaf_px(false), 0);
  EXPECT_NEAR(leaf_px(true) / std::pow(view.focal_px() / 39, 2), 1, 0.15);
}

TEST(SlowBroadleaf, FadesCutTheLargestPopToAThird) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "oak"}]})");
  const auto largest_pop = [&](float fade_band) {
    Rig rig(scene, "broadleaf", Json{{"raster", "vertex"}, {"fade_band", fade_band}}.dump());
    const View watching{camera_for_height(scene, 100, {160, 120}), {160, 120}};
    Image8 before;
    double largest = 0;
    for (int tick = 0; tick < 240; ++tick) {
      rig.renderer().update(
          {camera_for_height(scene, 300 * std::pow(0.985F, static_cast<float>(tick)), {640, 360}), {640, 360}});
      Image8 after = rig.renderer().draw(watching, Capture::picture).image;
      if (tick > 0) largest = std::max(largest, mean_flip(before, after));
      before = std::move(after);
    }
    return largest;
  };
  EXPECT_LT(largest_pop(DrawSettings().fade_band), largest_pop(0) / 3);
}

TEST(BroadleafWood, AFarTreeIsFourQuadsAndAFewTrianglesOfWood) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "aspen", "grade": "film"}]})");
  Rig rig(scene, "broadleaf", R"({"raster": "vertex"})");
  const auto triangles = [&](float height_px) {
    return rig.show({camera_for_height(scene, height_px, {64, 64}), {64, 64}}, Capture::counts).triangles;
  };
  EXPECT_LE(triangles(4), 8 + 3);
  EXPECT_LE(triangles(12), 8 + 24);
}

TEST(BroadleafWood, APlainImportedTrunkShowsFromEverySideOfATree16PixelsHigh) {
  Prototype prototype = square_leaves({{0, 4.5F, 0}}, 1);
  prototype.materials.push_back(prototype.materials.front());
  prototype.materials.back().tissue = Tissue::wood;
  Mesh& trunk = prototype.wood.emplace_back(Mesh{.material = 1});
  for (uint32_t side = 0; side < 6; ++side) {
    const glm::vec3 out = glm::angleAxis(pi / 3 * static_cast<float>(side), glm::vec3(0, 1, 0)) * glm::vec3(1, 0, 0);
    for (const float y : {0.0F, 4.0F}) trunk.vertices.push_back({out * 0.1F + glm::vec3(0, y, 0), out});
    for (const uint32_t corner : {0U, 2U, 3U, 0U, 3U, 1U}) trunk.indices.push_back((2 * side + corner) % 12);
  }
  const Scene scene = scene_of_one(prototype);
  Rig rig(scene, "broadleaf", R"({"raster": "vertex"})");
  for (const float azimuth_deg : {0.0F, 30.0F, 60.0F, 90.0F, 120.0F, 150.0F}) {
    const FrameResult frame = rig.measure(camera_for_height(scene, 16, {32, 32}, azimuth_deg), {32, 32});
    EXPECT_NEAR(frame.wood_coverage.value(), 1, 0.3) << azimuth_deg;
  }
}

TEST(BroadleafAtlas, OneTooLargeForADeviceIsRefusedBeforeItIsBaked) {
  std::vector<glm::vec3> centres;
  centres.reserve(100'000);
  for (int leaf = 0; leaf < 100'000; ++leaf) centres.emplace_back(leaf % 50, leaf / 50 % 50, leaf / 2500);
  const Prototype prototype = square_leaves(centres, 1);
  EXPECT_THROW(build_forest(prototype, measure_bounds(prototype), {.fan_out = 2, .cell_texels = 64}), Unsupported);
}

TEST(SlowQueues, AViewOfMoreIndicesThan32BitsCountIsRefused) {
  // 80,000 leaves of 20,000 triangles.
  std::vector<glm::vec3> centres;
  centres.reserve(10'000);
  for (int part = 0; part < 10'000; ++part) centres.emplace_back(part % 100, part / 100, 0);
  Prototype prototype = square_leaves({{0, 0, 0}}, 1);
  prototype.base_leaves.front() = expand_tree(square_leaves(centres, 1)).front();
  Scene scene = scene_of_one(prototype);
  scene.stands.front().trees.resize(80'000, scene.stands.front().trees.front());
  Rig rig(scene, "broadleaf", R"({"raster": "vertex", "threshold_px": 1})");
  EXPECT_THROW(rig.show({camera_for_height(scene, 16, {32, 32}), {32, 32}}), Unsupported);
}

TEST(SlowBroadleaf, DrawsTheTalksLargestSceneWithEveryMeasure) {
  const Scene scene = scene_from_json(R"({"trees": [{"grade": "film", "count": 120000, "prototypes": 1, "species":
      {"preset": "oak", "ops": {"leaves": {"count": 94, "length_m": 0.05, "length_var_m": 0.012}}}}]})");
  ASSERT_GE(scene.triangle_count(), size_t{120'000} * 18'600'000);
  Rig rig(scene, "broadleaf", test_gpu().info().mesh_shaders ? "{}" : R"({"raster": "vertex"})");
  Flight flight = flight_along(PathShape::flyover, scene, {1280, 720}, 4);
  for (const int tick : flight.measured)
    EXPECT_LT(rig.show(flight.view(tick), Capture::counts).triangles, 50 * 120'000) << tick;
  flight.measured = {flight.measured[1]};
  flight.protocol.flicker = true;
  const FrameResult frame = rig.measure(flight).front();
  EXPECT_NEAR(frame.coverage.value(), 1, 0.1);
  EXPECT_GT(frame.leaves_kept.value(), 0.9);
  EXPECT_LT(frame.flip.value(), 0.25);
  EXPECT_LT(frame.pop.value(), frame.flip.value());
  EXPECT_GT(frame.wood_coverage.value(), 0);
  EXPECT_GT(frame.flicker.value(), 0);
}

TEST(BroadleafBake, WritesValidLevelsWhoseChildrenAddUp) {
  const Scene scene = aspen();
  const TempFolder folder;
  const Json entry = export_first_stand(scene, "broadleaf", folder);
  ASSERT_GE(entry["levels"].size(), 3);
  size_t finer = scene.stands.front().prototype.leaves.size();
  for (size_t level = 1; level < entry["levels"].size(); ++level) {
    const std::vector<size_t> children = entry["levels"][level]["children"];
    EXPECT_EQ(std::reduce(children.begin(), children.end()), std::exchange(finer, children.size()));
    EXPECT_LT(entry["levels"][level]["ends_px_per_m"], entry["levels"][level - 1]["ends_px_per_m"]);
  }
  const Scene again = scene_of_model(folder.path() / "merged_1.glb");
  const Camera camera = camera_for_height(scene, 80, {64, 96});
  const auto leaf_px = [&](const Scene& of) { return total(Reference(of, {}).frame({camera, {64, 96}}).cover.leaf); };
  EXPECT_NEAR(leaf_px(again) / leaf_px(scene), 1, 0.15);
  for (const char* file : {"merged_1.glb", "base_leaves.glb"}) expect_valid_gltf(folder.path() / file);
}

TEST(BroadleafBake, ListsTheLeavesInTheOrderOfTheQuadsThatMergeThem) {
  // The source alternates between two clumps, each as large as one quad merges.
  std::vector<glm::vec3> centres;
  centres.reserve(24);
  for (int leaf = 0; leaf < 24; ++leaf) centres.emplace_back(leaf % 2 == 0 ? -50 : 50, 1 + leaf / 2, 0);
  const TempFolder folder;
  const Json entry = export_first_stand(scene_of_one(square_leaves(centres, 1)), "broadleaf", folder);
  std::istringstream table(read_file(folder.path() / entry.at("leaves").get<std::string>()));
  std::string row;
  std::getline(table, row);
  const Json& merged = entry["levels"][1];
  for (size_t quad = 0; quad < merged["children"].size(); ++quad) {
    Box held;
    for (int child = 0; child < merged["children"][quad] && std::getline(table, row); ++child) {
      std::ranges::replace(row, ',', ' ');
      int base = -1;
      glm::vec3 position(0);
      std::istringstream(row) >> base >> position.x >> position.y >> position.z;
      EXPECT_EQ(base, 0);
      EXPECT_EQ(std::erase_if(centres, [&](glm::vec3 centre) { return glm::distance(centre, position) < 0.71F; }), 1);
      held.add(position);
    }
    // The sphere that scales the quad's depths holds its leaves, and little more.
    EXPECT_NEAR(merged["radii_m"][quad].get<float>() - glm::length(held.size()) / 2, 0.75, 0.75) << quad;
  }
  EXPECT_TRUE(centres.empty());
}

}  // namespace
}  // namespace forestlod::broadleaf
