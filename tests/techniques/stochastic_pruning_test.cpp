#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/base/random.hpp"
#include "core/experiment/image_measures.hpp"
#include "core/image/colour.hpp"
#include "core/image/flip.hpp"
#include "core/tree/import/import.hpp"
#include "core/tree/leaf_area.hpp"
#include "core/tree/species/species.hpp"
#include "techniques/stochastic_pruning/pruned_crown.hpp"
#include "tests/app/commands.hpp"
#include "tests/support/gltf_validator.hpp"
#include "tests/support/sample_trees.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod::stochastic_pruning {
namespace {

constexpr std::string_view name = "stochastic_pruning";

Scene scene_of(std::string_view species, std::string_view grade = "game") {
  return scene_from_json(fmt::format(R"({{"trees": [{{"species": "{}", "grade": "{}"}}]}})", species, grade));
}

/// Square leaves that face every way, through a cube 4 m wide that stands on the ground.
Prototype cloud(size_t count, float edge_m, uint64_t seed = 1) {
  Random random(seed);
  const auto any = [&] { return random.between(-2, 2); };
  Prototype prototype = square_leaves(std::vector<glm::vec3>(count), edge_m);
  for (Leaf& leaf : prototype.leaves) {
    leaf.position = {any(), any() + 2, any()};
    leaf.rotation = glm::normalize(glm::quat{any(), any(), any(), any()});
  }
  return prototype;
}

/// The least and the most area that any cut has, over the source's.
glm::vec2 area_range(const Stand& stand, float cut_ratio) {
  const Prototype& prototype = stand.prototype;
  const auto areas_m2 = [&](const Prototype& of) {
    std::vector<double> of_bases;
    of_bases.reserve(of.base_leaves.size());
    for (const Mesh& base : of.base_leaves) of_bases.push_back(opaque_area(base, prototype.materials[base.material]));
    std::vector<double> of_leaves;
    of_leaves.reserve(of.leaves.size());
    for (const Leaf& leaf : of.leaves) of_leaves.push_back(of_bases[leaf.base] * leaf.scale * leaf.scale);
    return of_leaves;
  };
  double whole_m2 = 0;
  for (const double area_m2 : areas_m2(prototype)) whole_m2 += area_m2;

  const PrunedCrown crown = prune_crown(stand);
  const std::vector<double> mesh_areas_m2 = areas_m2(crown.foliage);
  glm::vec2 range(1);
  for (int step = 0;; ++step) {
    const float cut_m = crown.rule.first_cut_m * std::pow(cut_ratio, static_cast<float>(step));
    if (cut_m > 2 * crown.end_cut_m()) return range;
    double drawn_m2 = 0;
    for (const LeafTriangle& triangle : crown.triangles) {
      if (!crown.is_swapped(triangle, cut_m)) drawn_m2 += mesh_areas_m2[triangle.leaf];
    }
    for (const Mesh& mesh : leaves_at(crown, cut_m, true)) {
      if (mesh.material == prototype.materials.size()) drawn_m2 += opaque_area(mesh, {});
    }
    const auto share = static_cast<float>(drawn_m2 / whole_m2);
    range = {std::min(range.x, share), std::max(range.y, share)};
  }
}

void expect_area_holds(const Stand& stand) {
  const glm::vec2 range = area_range(stand, 1.13F);
  EXPECT_GT(range.x, 0.9);
  EXPECT_LT(range.y, 1.1);
  testing::Test::RecordProperty("area", fmt::format("{:.3f} {:.3f}", range.x, range.y));
}

TEST(StochasticPruning, EveryCutKeepsTheLeavesArea) { expect_area_holds(scene_of("aspen").stands.front()); }

RC_GTEST_PROP(StochasticPruning, EveryCutKeepsTheAreaOfLeavesOfAnyCountAndSizes, ()) {
  Prototype prototype = cloud(*rc::gen::inRange<size_t>(1, 600), 0.3F, *rc::gen::inRange<uint64_t>(0, 1000));
  const float octaves = *rc::gen::element(0.0F, 1.0F, 4.0F, 9.0F);
  const bool coincide = *rc::gen::inRange(0, 8) == 0;
  Random random(prototype.leaves.size());
  for (Leaf& leaf : prototype.leaves) {
    leaf.scale /= std::exp2(octaves * std::sqrt(random.unit()));
    if (coincide) leaf.position = {0, 1, 0};
  }
  const glm::vec2 range = area_range(Stand(prototype), 1.21F);
  RC_ASSERT(range.x > 0.9F);
  RC_ASSERT(range.y < 1.1F);
}

TEST(StochasticPruning, DrawsAFractionThatFollowsTheSizeOnScreenSpreadThroughTheCrown) {
  const Stand stand(cloud(16'000, 0.05F));
  const PrunedCrown crown = prune_crown(stand, {.calibrate = false});
  // A cut of four leaves' edges leaves 1 in 16, and a quarter as many again are shrinking.
  const Mesh mesh = leaves_at(crown, 0.2F, true).at(0);
  EXPECT_NEAR(static_cast<double>(mesh.triangles()), 1250, 2);
  std::array<double, 8> octants{};
  for (const Vertex& corner : mesh.vertices) {
    const glm::uvec3 side = glm::greaterThan(corner.position, glm::vec3(0, 2, 0));
    octants.at(side.x + 2 * side.y + 4 * side.z) += 1.0 / 3;
  }
  // Independent draws would stray by 12, as a standard deviation.
  double variance = 0;
  for (const double count : octants) variance += std::pow(count - 1250.0 / 8, 2) / 8;
  EXPECT_LT(std::sqrt(variance), 8);
}

TEST(StochasticPruning, AFewLargeLeavesKeepTheirMeshesWhileTheSmallOnesArePruned) {
  Prototype prototype = cloud(4000, 0.02F);
  for (Leaf& leaf : std::span(prototype.leaves).first(5)) leaf.scale = 1;
  const Stand stand(prototype);
  const std::vector<Mesh> meshes = leaves_at(prune_crown(stand), 0.1F, true);
  ASSERT_EQ(meshes.size(), 2);
  EXPECT_EQ(meshes[0].triangles(), 10);
  EXPECT_NEAR(static_cast<double>(meshes[1].triangles()), 4000.0 / 25 * 1.25, 5);
}

TEST(StochasticPruning, AFrondIsPrunedLeafletByLeaflet) {
  const Scene scene = scene_of("palm", "film");
  const Stand& stand = scene.stands.front();
  const PrunedCrown crown = prune_crown(stand);
  const size_t source = count_triangles(expand_leaves(stand.prototype, stand.prototype.leaves));
  EXPECT_EQ(count_triangles(leaves_at(crown, 0, true)), source);
  // The tree is 64 pixels high.
  EXPECT_LT(count_triangles(leaves_at(crown, stand.bounds.height_m() * 2.5F / 64, true)), source / 5);
}

TEST(StochasticPruning, ALeafWithTwoFacesBecomesATriangleOfOne) {
  Prototype prototype = square_leaves({{0, 1, 0}}, 1);
  prototype.base_leaves[0].indices.insert(prototype.base_leaves[0].indices.end(), {2, 1, 0, 3, 2, 0});
  EXPECT_NEAR(leaf_triangles(prototype).at(0).area_m2(), 1, 0.1);
}

TEST(StochasticPruning, DrawsATreeOfOneLeafWithEitherCuller) {
  const Scene scene = scene_of_one(square_leaves({{0, 0.5F, 0}}, 1));
  for (const char* settings : {"{}", R"({"culling": "gpu"})"}) {
    Rig rig(scene, name, settings);
    const View near{camera_for_height(scene, 40, {96, 96}), {96, 96}};
    for (const auto& [height_px, triangles] : {std::pair{40.0F, 2}, {1, 1}}) {
      rig.renderer().update({camera_for_height(scene, height_px, near.size_px), near.size_px});
      const Captured counts = rig.renderer().draw(near, Capture::counts);
      EXPECT_EQ(counts.triangles, triangles);
      EXPECT_NEAR(total(cover_of(counts.image).leaf) / 1600, 1, 0.1);
    }
  }
}

/// Over the middle of the picture, in squares of 6 pixels: how far the green of one strays from the next one's.
double contrast_of(const Image8& picture) {
  constexpr int square_px = 6;
  constexpr int squares = 14;
  Image<double> sums(squares, squares);
  const int margin_px = (picture.width - squares * square_px) / 2;
  for (int y = 0; y < squares * square_px; ++y) {
    for (int x = 0; x < squares * square_px; ++x) {
      sums.at(x / square_px, y / square_px) += decode_srgb(picture.at(margin_px + x, margin_px + y)).g;
    }
  }
  double squared = 0;
  for (int y = 0; y < squares; ++y) {
    for (int x = 1; x < squares; ++x) squared += std::pow(sums.at(x, y) - sums.at(x - 1, y), 2);
  }
  return std::sqrt(squared);
}

TEST(StochasticPruning, KeepsTheContrastOfDarkAndLightLeaves) {
  // Nothing shows through it. Its leaves are 2 pixels wide, and their survivors 6.
  Prototype prototype = cloud(60'000, 0.07F);
  Random random(3);
  for (Leaf& leaf : prototype.leaves) leaf.colour = Rgba8(glm::u8vec3(random.below(2) == 0 ? 40 : 255), 255);
  const Scene scene = scene_of_one(prototype);
  const View view{{{0, 2, 60}, {0, 2, 0}, 3.6F}, {108, 108}};
  const double expected = contrast_of(Rig(scene, "full").show(view).image);
  const double kept = contrast_of(Rig(scene, name, R"({"leaf_px": 6})").show(view).image);
  const double lost = contrast_of(Rig(scene, name, R"({"leaf_px": 6, "keep_contrast": false})").show(view).image);
  RecordProperty("contrast", fmt::format("{:.2f} {:.2f}", kept / expected, lost / expected));
  EXPECT_NEAR(kept / expected, 1, 0.25);
  EXPECT_GT(lost / expected, 1.6);
}

TEST(StochasticPruning, LeavesNeverPopAndLittleIsDrawnThatHasGone) {
  Prototype prototype = scene_of("aspen").stands.front().prototype;
  prototype.wood.clear();
  const Scene scene = scene_of_one(prototype);
  const PrunedCrown crown = prune_crown(scene.stands.front());
  Rig rig(scene, name);
  const View probe{camera_for_height(scene, 100, {56, 108}), {56, 108}};
  const glm::vec3 centre = scene.stands.front().bounds.sphere.centre;
  const auto show_cut = [&](float cut_m, Capture capture) {
    rig.renderer().update({{centre + glm::vec3(0, 0, cut_m / 2.5F * probe.focal_px()), centre}, probe.size_px});
    return rig.renderer().draw(probe, capture);
  };
  const auto triangles_at = [&](float cut_m) { return show_cut(cut_m, Capture::counts).triangles; };
  // Wherever the count of triangles drawn changes, the picture does not.
  int changes = 0;
  for (int step = 0; step < 14; ++step) {
    float near_m = crown.rule.first_cut_m * std::pow(1.25F, static_cast<float>(step) - 0.5F);
    float far_m = 1.25F * near_m;
    const uint64_t near_triangles = triangles_at(near_m);
    const auto needed = static_cast<double>(count_triangles(leaves_at(crown, near_m, true)));
    EXPECT_GE(static_cast<double>(near_triangles), needed) << near_m;
    EXPECT_LE(static_cast<double>(near_triangles), 1.5 * needed) << near_m;
    if (triangles_at(far_m) == near_triangles) continue;
    while (far_m > 1.00002F * near_m) {
      const float middle_m = std::sqrt(near_m * far_m);
      (triangles_at(middle_m) == near_triangles ? near_m : far_m) = middle_m;
    }
    EXPECT_LT(mean_flip(show_cut(near_m, Capture::picture).image, show_cut(far_m, Capture::picture).image), 0.001)
        << near_m;
    ++changes;
  }
  EXPECT_GT(changes, 8);
}

TEST(StochasticPruning, ALeafsAreaIsContinuousAndItsMeanIsWhole) {
  constexpr int ranks = 4000;
  for (const float f : {1.0F, 0.9F, 0.5F, 0.05F}) {
    double sum = 0;
    for (int place = 0; place < ranks; ++place) {
      const float rank = (static_cast<float>(place) + 0.5F) / ranks;
      sum += glsl::area_factor(f, rank);
      ASSERT_NEAR(glsl::area_factor(f, rank) * f, glsl::area_factor(0.99F * f, rank) * f, 0.06);
    }
    EXPECT_NEAR(sum / ranks, 1, 1e-3) << f;
  }
}

using StochasticPruningBake = Commands;

TEST_F(StochasticPruningBake, LevelsLookLikeTheTreeWhenImportedAgain) {
  ASSERT_EQ(forestlod({"bake", "aspen", "--technique", "stochastic_pruning", "-o", "out"}).status, 0);
  const Json levels = Json::parse(text("out/bake.json"))["prototypes"][0]["levels"];
  const Scene source = scene_of("aspen");
  const View view{camera_for_height(source, 100, {64, 112}), {64, 112}};
  const Cover expected = Reference(source, {}).frame(view).cover;
  ASSERT_GE(levels.size(), 5);
  EXPECT_EQ(levels.front()["triangles"], source.triangle_count());
  EXPECT_LT(levels.back()["triangles"], 200);
  for (const Json& level : levels) {
    const Scene scene =
        scene_of_one(import_tree(folder.path() / "out/0_aspen" / level["file"].get<std::string>(), {}).prototype);
    EXPECT_EQ(scene.triangle_count(), level["triangles"]);
    const Cover seen = Reference(scene, {}).frame(view).cover;
    EXPECT_NEAR(total(seen.leaf) / total(expected.leaf), 1, 0.15) << level;
    EXPECT_GT(*leaves_kept(expected, seen), 0.7) << level;
  }
}

using SlowStochasticPruningBake = Commands;

TEST_F(SlowStochasticPruningBake, LevelsPassKhronossValidator) {
  ASSERT_EQ(forestlod({"bake", "birch", "--technique", "stochastic_pruning", "-o", "out"}).status, 0);
  const Json levels = Json::parse(text("out/bake.json"))["prototypes"][0]["levels"];
  ASSERT_GE(levels.size(), 5);
  for (const Json& level : levels) expect_valid_gltf(folder.path() / "out/0_birch" / level["file"].get<std::string>());
}

void expect_area_and_coverage_hold(const Scene& scene, double band) {
  expect_area_holds(scene.stands.front());
  testing::Test::RecordProperty("coverage",
                                fmt::format("{:.2f}", fmt::join(expect_coverage_holds(scene, name, band), " ")));
}

class SlowStochasticPruningDolly : public testing::TestWithParam<std::string_view> {};

TEST_P(SlowStochasticPruningDolly, GameGrade) { expect_area_and_coverage_hold(scene_of(GetParam()), 0.1); }

TEST_P(SlowStochasticPruningDolly, FilmGrade) {
  // Needles hide each other so well that a far crown of their whole area covers too much. The doc page has the figures.
  const bool needles = GetParam() == "fir" || GetParam() == "pine" || GetParam() == "spruce";
  expect_area_and_coverage_hold(scene_of(GetParam(), "film"), needles ? 0.3 : 0.1);
}

INSTANTIATE_TEST_SUITE_P(Presets, SlowStochasticPruningDolly, testing::ValuesIn(preset_names()),
                         [](const auto& test) { return std::string(test.param); });

TEST(SlowStochasticPruning, GivingUpMoreAreaHoldsTheCoverageOfNeedles) {
  const Scene scene = scene_of("pine", "film");
  const glm::ivec2 size(64, 64);
  Rig rig(scene, name, R"({"max_area_lost": 0.5})");
  EXPECT_NEAR(*rig.measure(camera_for_height(scene, 48, size), size).coverage, 1, 0.1);
}

TEST(SlowStochasticPruning, SampleTreesHoldTheirCoverage) {
  SKIP_WITHOUT_SAMPLES();
  for (const std::string file : sample_trees) {
    SCOPED_TRACE(file);
    const Scene scene = scene_of_model(sample_file("trees/" + file));
    if (scene.stands.front().prototype.leaves.empty()) continue;
    RecordProperty(file, fmt::format("{:.2f}", fmt::join(expect_coverage_holds(scene, name, 0.2), " ")));
  }
}

}  // namespace
}  // namespace forestlod::stochastic_pruning
