#include <gtest/gtest.h>

#include "core/image/flip.hpp"
#include "core/tree/paint/normal_map.hpp"
#include "tests/support/rig.hpp"

namespace forestlod {
namespace {

// A flat card with a normal map must look like the same card with that normal at its vertices.
TEST(NormalMaps, TiltTheNormalRightAndUpThePictureHoweverItIsMirrored) {
  const glm::vec3 tilt = glm::normalize(glm::vec3(1.2F, 0.5F, 1));
  const View view{{{0, 5, 6}, {0, 5, 0}}, {64, 64}};
  for (const glm::vec2 mirror : {glm::vec2(1, 1), {-1, 1}, {1, -1}}) {
    Prototype mapped = square_leaves({{0, 5, 0}}, 8);
    for (Vertex& vertex : mapped.base_leaves[0].vertices)
      vertex.uv = glm::vec2(vertex.position.x, -vertex.position.y) * mirror;
    Prototype bent = mapped;
    mapped.materials[0].normal = normal_texture(Image8(1, 1, encode_normal(tilt)), Wrap::repeat);
    for (Vertex& vertex : bent.base_leaves[0].vertices) vertex.normal = tilt * glm::vec3(mirror, 1);
    const Image8 expected = Reference(scene_of_one(bent), {}).frame(view).picture;

    const Scene scene = scene_of_one(mapped);
    EXPECT_LT(mean_flip(expected, Reference(scene, {}).frame(view).picture), 0.03);
    for (const char* api : {R"({"api": "gl"})", R"({"api": "vulkan"})"}) {
      Rig rig(scene, "full", api);
      EXPECT_LT(mean_flip(expected, rig.show(view).image), 0.03) << api;
      View flat = view;
      flat.environment.normal_maps = false;
      EXPECT_GT(mean_flip(expected, rig.show(flat).image), 0.06) << api;
    }
  }
}

// A card whose map says 0.9 must look like one whose tree says so, whatever its own tree says.
TEST(SlowTranslucencyMaps, ReachTheReferenceAndEveryRasteriserOfSourceLeaves) {
  const View view{.camera = {{0, 19, -6}, {0, 20, 0}},
                  .size_px = {32, 32},
                  .environment = {.sun_azimuth_deg = 180, .sun_elevation_deg = 20}};
  Prototype plain = square_leaves({{0, 20, 0}}, 30);
  Prototype mapped = plain;
  plain.translucency = 0.9F;
  mapped.translucency = 0;
  mapped.materials[0].normal = normal_texture(Image8(2, 2, encode_normal({0, 0, 1})), Wrap::clamp, {2, 2, 230});
  const Scene expected = scene_of_one(plain);
  const Scene scene = scene_of_one(mapped);
  EXPECT_LT(mean_flip(Reference(expected, {}).frame(view).picture, Reference(scene, {}).frame(view).picture), 0.02);
  for (const auto& [technique, settings] : {std::pair{"full", "{}"},
                                            {"full", R"({"api": "vulkan"})"},
                                            {"broadleaf", R"({"raster": "vertex"})"},
                                            {"cluster_lod", R"({"raster": "vertex"})"},
                                            {"cluster_lod", R"({"raster": "compute"})"}}) {
    const Image8 picture = Rig(expected, technique, settings).show(view).image;
    Rig rig(scene, technique, settings);
    EXPECT_LT(mean_flip(picture, rig.show(view).image), 0.02) << technique;
    View unmapped = view;
    unmapped.environment.normal_maps = false;
    EXPECT_GT(mean_flip(picture, rig.show(unmapped).image), 0.1) << technique;
  }
}

}  // namespace
}  // namespace forestlod
