// The command `bake`, read back as docs/bake.md tells an engine to.

#include "core/experiment/image_measures.hpp"
#include "core/image/image_files.hpp"
#include "core/tree/import/import.hpp"
#include "tests/app/commands.hpp"
#include "tests/support/gltf_validator.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod {
namespace {

glm::vec3 vector_of(const Json& json) { return {json[0].get<float>(), json[1].get<float>(), json[2].get<float>()}; }

Arguments bake_aspen() {
  return {"bake", "aspen", "--technique", "cells_impostors", "--set", "cells_impostors.impostor_size_px=64",
          "-o",   "out"};
}

TEST_F(Commands, BakedLevelsLookLikeTheTreeWhenImportedAgain) {
  ASSERT_EQ(forestlod(bake_aspen()).status, 0);
  const Json tree = Json::parse(text("out/bake.json"))["prototypes"][0];
  const Scene source = scene_from_json(R"({"trees": [{"species": "aspen"}]})");
  const View view{camera_for_height(source, 100, {64, 112}), {64, 112}};
  const Cover expected = Reference(source, {}).frame(view).cover;
  ASSERT_EQ(tree["levels"].size(), 3);
  for (const Json& level : tree["levels"]) {
    const std::filesystem::path file =
        folder.path() / "out" / tree["folder"].get<std::string>() / level["file"].get<std::string>();
    const Scene scene = scene_of_one(import_tree(file, {}).prototype);
    EXPECT_EQ(scene.triangle_count(), level["triangles"]);
    const Cover seen = Reference(scene, {}).frame(view).cover;
    EXPECT_NEAR(total(seen.leaf) / total(expected.leaf), 1, 0.2) << file;
    EXPECT_GT(*leaves_kept(expected, seen), 0.75) << file;
  }
}

/// Leaves and wood as one, since a cloud's quads hold both.
Cover outline_of(Cover cover) {
  std::ranges::transform(cover.leaf.pixels, cover.wood.pixels, cover.leaf.pixels.begin(), std::plus{});
  return cover;
}

void expect_alike(const ReferenceFrame& source, const ReferenceFrame& cloud) {
  const Cover expected = outline_of(source.cover);
  const Cover seen = outline_of(cloud.cover);
  EXPECT_NEAR(total(seen.leaf) / total(expected.leaf), 1, 0.15);
  EXPECT_GT(*leaves_kept(expected, seen), 0.8);
  const glm::vec3 colour = crown_colour(source.picture, expected);
  EXPECT_LT(glm::distance(crown_colour(cloud.picture, expected), colour), 0.25F * glm::length(colour));
}

using SlowCommands = Commands;

TEST_F(SlowCommands, BakedCloudsLookLikeTheTreeWhenImportedAgain) {
  ASSERT_EQ(forestlod({"bake", "oak", "--technique", "billboard_clouds", "-o", "out"}).status, 0);
  const Json levels = Json::parse(text("out/bake.json"))["prototypes"][0]["levels"];
  const Scene source = scene_from_json(R"({"trees": [{"species": "oak"}]})");
  Reference reference(source, {});
  ASSERT_GE(levels.size(), 4);
  for (size_t index = 1; index < levels.size(); ++index) {
    const Json& level = levels[index];
    SCOPED_TRACE(level.dump());
    EXPECT_LE(level["planes"], level["quads"]);
    EXPECT_LE(level["error_m"], level["tolerance_m"]);
    const Scene scene =
        scene_of_one(import_tree(folder.path() / "out/0_oak" / level["file"].get<std::string>(), {}).prototype);
    EXPECT_EQ(scene.triangle_count(), level["triangles"]);
    // At the size where it starts.
    const float height_px = levels[index - 1]["ends_px_per_m"].get<float>() * source.stands[0].bounds.height_m();
    const glm::ivec2 size_px(static_cast<int>(height_px * 1.5F));
    for (const float azimuth_deg : {0.F, 110.F}) {
      const View view{camera_for_height(source, height_px, size_px, azimuth_deg), size_px};
      expect_alike(reference.frame(view), Reference(scene, {}).frame(view));
    }
  }
}

TEST_F(Commands, BakedCardsKeepLeavesThatAreSmallerThanTheirTexels) {
  ASSERT_EQ(forestlod({"bake", "birch", "--grade", "film", "--technique", "cells_impostors", "--set",
                       "cells_impostors.impostor_size_px=16", "--set", "cells_impostors.impostor_views=4", "-o", "out"})
                .status,
            0);
  const Scene source = scene_from_json(R"({"trees": [{"species": "birch", "grade": "film"}]})");
  const View view{camera_for_height(source, 100, {64, 112}), {64, 112}};
  const auto leaf_px = [&](const Scene& scene) { return total(Reference(scene, {}).frame(view).cover.leaf); };
  const double expected_px = leaf_px(source);
  for (const char* file : {"level_0.glb", "level_1.glb", "level_2.glb"}) {
    const Scene level = scene_of_one(import_tree(folder.path() / "out/0_birch" / file, {}).prototype);
    EXPECT_NEAR(leaf_px(level) / expected_px, 1, 0.15) << file;
  }
}

TEST_F(Commands, AnImpostorsViewsLieInTheGridWhereTheLayoutSays) {
  for (const std::string dome : {"hemisphere", "sphere"}) {
    ASSERT_EQ(
        forestlod({"bake", "bush", "--technique", "cells_impostors", "--set", "cells_impostors.impostor_size_px=16",
                   "--set", "cells_impostors.impostor_dome=" + dome, "-o", dome})
            .status,
        0);
    const Json views = Json::parse(text(dome + "/bake.json"))["prototypes"][0]["impostor"]["views"];
    for (size_t index = 0; index < views.size(); ++index) {
      const glm::vec3 d = vector_of(views[index]["direction"]);
      const glm::vec3 a = d / (std::abs(d.x) + std::abs(d.y) + std::abs(d.z));
      const auto folded = [&](float part) { return part - std::min(a.y, 0.0F) * (part < 0 ? -1.0F : 1.0F); };
      const glm::vec2 place = dome == "sphere" ? glm::vec2(folded(a.x), folded(a.z)) : glm::vec2(a.x + a.z, a.x - a.z);
      // The halves of each edge of the sphere's grid hold the same directions.
      const Json& found = views.at(static_cast<size_t>(glm::dot(glm::round((place + 1.0F) * 3.5F), {1, 8})));
      EXPECT_LT(glm::distance(vector_of(found["direction"]), d), 1e-4) << dome << index;
    }
  }
}

TEST_F(Commands, ABakedImpostorsViewsShowTheLeavesWhereTheLayoutSays) {
  ASSERT_EQ(forestlod(bake_aspen()).status, 0);
  const Json impostor = Json::parse(text("out/bake.json"))["prototypes"][0]["impostor"];
  const Image8 albedo = read_image(folder.path() / "out/0_aspen" / impostor["images"]["albedo"].get<std::string>());
  const Prototype tree = scene_from_json(R"({"trees": [{"species": "aspen"}]})").stands[0].prototype;
  ASSERT_EQ(impostor["views"].size(), 64);
  for (const Json& view : impostor["views"]) {
    EXPECT_GE(vector_of(view["direction"]).y, -1e-6);
    const glm::vec3 right = vector_of(view["right_m"]);
    const glm::vec3 up = vector_of(view["up_m"]);
    const auto cell = view["cell_px"].get<std::array<float, 4>>();
    double opacity = 0;
    for (const Leaf& leaf : tree.leaves) {
      const glm::vec3 offset = leaf.place({0, 0, 0.5F}) - vector_of(view["centre_m"]);
      const glm::vec2 at = 0.5F + 0.5F * glm::vec2(glm::dot(offset, right) / glm::dot(right, right),
                                                   glm::dot(offset, up) / glm::dot(up, up));
      opacity +=
          albedo.at(static_cast<int>(cell[0] + at.x * cell[2]), static_cast<int>(cell[1] + at.y * cell[3])).a / 255.0;
    }
    EXPECT_GT(opacity / static_cast<double>(tree.leaves.size()), 0.7);
  }
}

TEST_F(Commands, BakeOverwritesNothingAndNamesWhatExports) {
  folder.write("out/level_0.glb", "edited");
  const Outcome refused = forestlod(bake_aspen());
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("not an empty folder"));
  EXPECT_EQ(text("out/level_0.glb"), "edited");
  const Outcome none = forestlod({"bake", "aspen", "--technique", "full", "-o", "other"});
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.err, HasSubstr("cells_impostors"));
}

TEST_F(Commands, ResultsHoldATechniquesStatisticsAndColdTimes) {
  Json cold;
  for (const char* out : {"a", "b"}) {
    ASSERT_EQ(forestlod({"compare", "bush", "--trees", "2", "--technique", "cells_impostors", "--set",
                         "cells_impostors.impostor_size_px=16", "--size", "64x48", "--frames", "2", "--repeats", "1",
                         "--out", out})
                  .status,
              0);
    const Json run = summary(out)["runs"][0];
    EXPECT_EQ(run["statistics"]["trees"]["mean"], 2);
    EXPECT_GT(run["statistics"]["instances_far_impostor"]["max"], 0);
    const Json times{run["grow_s"], run["paint_s"], run["build_steps_s"]["impostor"]};
    for (const Json& seconds : times) EXPECT_GT(seconds.get<double>(), 0);
    if (cold.is_null()) cold = times;
    EXPECT_EQ(times, cold);
  }
}

TEST_F(SlowCommands, BakedLevelsPassKhronossValidator) {
  for (const char* leaves : {"baked", "enlarged"}) {
    ASSERT_EQ(forestlod({"bake", "birch", "--grade", "film", "--technique", "cells_impostors", "--set",
                         std::string("cells_impostors.leaves=") + leaves, "-o", leaves})
                  .status,
              0);
    for (const char* level : {"level_0.glb", "level_1.glb", "level_2.glb"})
      expect_valid_gltf(folder.path() / leaves / "0_birch" / level);
  }
}

TEST_F(SlowCommands, BakedCloudsPassKhronossValidator) {
  for (const std::string wood : {"mixed", "planes"}) {
    ASSERT_EQ(forestlod({"bake", "birch", "--technique", "billboard_clouds", "--set", "billboard_clouds.wood=" + wood,
                         "-o", wood})
                  .status,
              0);
    const Json levels = Json::parse(text(wood + "/bake.json"))["prototypes"][0]["levels"];
    ASSERT_GE(levels.size(), 3);
    for (const Json& level : levels)
      expect_valid_gltf(folder.path() / wood / "0_birch" / level["file"].get<std::string>());
  }
}

}  // namespace
}  // namespace forestlod
