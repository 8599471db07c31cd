// The compute rasteriser against the device's own, on the same triangles.

#include <nlohmann/json.hpp>
#include <numeric>

#include "core/experiment/image_measures.hpp"
#include "core/image/flip.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod {
namespace {

double fragments_in(const Captured& counts) {
  return std::accumulate(counts.fragments.pixels.begin(), counts.fragments.pixels.end(), 0.0);
}

void expect_it_draws_as_the_device_does(const Environment& environment, Aa aa, double most_flip) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "aspen", "count": 3, "prototypes": 1}]})");
  constexpr glm::ivec2 size{161, 121};
  const View view{.camera = camera_for_height(scene, 130, size),
                  .size_px = size,
                  .time_s = 1,
                  .environment = environment,
                  .aa = {aa}};
  Rig device(scene, "cluster_lod", R"({"raster": "vertex"})", environment.features());
  Rig compute(scene, "cluster_lod", R"({"raster": "compute"})", environment.features());
  EXPECT_LT(mean_flip(device.show(view).image, compute.show(view).image), most_flip);
  const Captured expected = device.renderer().draw(view, Capture::counts);
  const Captured counts = compute.renderer().draw(view, Capture::counts);
  EXPECT_EQ(counts.triangles, expected.triangles);
  EXPECT_EQ(counts.shadow_triangles, expected.shadow_triangles);
  EXPECT_NEAR(fragments_in(counts) / fragments_in(expected), 1, 0.02);
  EXPECT_NEAR(total(cover_of(counts.image).leaf) / total(cover_of(expected.image).leaf), 1, 0.02);
  // Only what is in front is shaded, but every sample of it.
  const Cover cover = cover_of(counts.image);
  EXPECT_NEAR(static_cast<double>(counts.fragments_shaded) / (total(cover.leaf) + total(cover.wood)), view.aa.samples(),
              0.2 * view.aa.samples());
  if (expected.shadow_fragments) {
    Rig coarse(scene, "cluster_lod", R"({"raster": "compute", "shadow_cell_px": 2})", environment.features());
    EXPECT_NEAR(static_cast<double>(coarse.show(view, Capture::counts).shadow_fragments.value_or(0)) /
                    static_cast<double>(*expected.shadow_fragments),
                1, 0.1);
  }
}

TEST(SlowComputeRaster, DrawsAsTheDeviceDoesInAWindyAutumnSun) {
  expect_it_draws_as_the_device_does({.shadows = true,
                                      .shadow_distance_m = 60,
                                      .shadow_cascades = 2,
                                      .shadow_map_px = 256,
                                      .wind_m_s = 15,
                                      .autumn = 0.6F,
                                      .drop = 0.3F},
                                     Aa::none, 0.012);
}

// It tests and shades each sample, where the device does so once for a triangle in a pixel.
TEST(SlowComputeRaster, DrawsAsTheDeviceDoesWithFourSamples) {
  expect_it_draws_as_the_device_does({}, Aa::msaa, 0.045);
}

TEST(ComputeRaster, CountsEveryLayerAndShadesTheNearestAlone) {
  const std::vector<glm::vec3> centres{{0, 1, 0}, {0, 1, -1.5}, {0, 1, -3}, {0, 1, -4.5}, {0, 1, -6}};
  const Scene scene = scene_of_one(square_leaves(centres, 1));
  const glm::ivec2 size(33);
  const View view{{{0, 1, 200}, {0, 1, 0}, 2}, size};
  for (const auto& [technique, settings] : {std::pair{"cluster_lod", R"({"raster": "compute", "error_px": 0.01})"},
                                            {"leaf_splats", R"({"splat_px": 3.5, "leaf_splats": 1})"}}) {
    const Captured counts = Rig(scene, technique, settings).show(view, Capture::counts);
    EXPECT_EQ(counts.triangles, 10) << technique;
    // This sample is off the quads' diagonals.
    EXPECT_EQ(counts.fragments.at(17, 16), 5) << technique;
    EXPECT_EQ(counts.fragments_shaded, total(cover_of(counts.image).leaf)) << technique;
  }
}

}  // namespace
}  // namespace forestlod
