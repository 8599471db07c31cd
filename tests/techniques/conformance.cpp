#include "tests/techniques/conformance.hpp"

#include <nlohmann/json.hpp>

#include "core/experiment/image_measures.hpp"
#include "core/experiment/series.hpp"
#include "core/image/colour.hpp"

namespace forestlod {

std::vector<std::string> Conformance::back_ends() {
  const Json defaults = params_to_json(info().make()->params());
  std::vector<std::string> settings{"{}"};
  if (defaults.value("culling", Json()) == "cpu") settings.emplace_back(R"({"culling": "gpu"})");
  if (defaults.value("api", Json()) == "gl") settings.emplace_back(R"({"api": "vulkan"})");
  for (const Override& sweep : every_raster(info(), {})) {
    for (const Json& raster : sweep.value.json()) {
      if (raster != defaults[sweep.key]) settings.push_back(Json{{sweep.key, raster}}.dump());
    }
  }
  return settings;
}

Scene tested_tree() {
  const char* model = std::getenv("FORESTLOD_TEST_MODEL");
  if (model == nullptr) return scene_from_json(R"({"trees": [{"species": "aspen"}]})");
  return scene_from_json(Json{{"trees", {{{"model", model}, {"height_m", 13}}}}}.dump());
}

Cover mean_cover_drawn(Rig& rig, View view, int samples) {
  const auto count = static_cast<float>(samples);
  Cover sum = cover_of(Image8(view.size_px.x, view.size_px.y));
  for (int sample = 0; sample < samples; ++sample) {
    view.noise_phase = static_cast<float>(sample) / count;
    view.offset_px = (glm::vec2(sample * 3 % samples, sample * 5 % samples) + 0.5F) / count - 0.5F;
    const Cover seen = cover_of(rig.renderer().draw(view, Capture::survey).image);
    for (size_t pixel = 0; pixel < sum.leaf.pixels.size(); ++pixel) {
      sum.leaf.pixels[pixel] += seen.leaf.pixels[pixel] / count;
      sum.wood.pixels[pixel] += seen.wood.pixels[pixel] / count;
    }
  }
  return sum;
}

glm::vec3 crown_colour(const Image8& picture, const Cover& cover) {
  glm::vec4 sum(0);
  for (size_t pixel = 0; pixel < picture.pixels.size(); ++pixel) {
    if (cover.leaf.pixels[pixel] > 0.7F) sum += decode_srgb(picture.pixels[pixel]);
  }
  return sum / sum.a;
}

std::vector<double> expect_coverage_holds(const Scene& scene, std::string_view technique, double band,
                                          std::string_view settings, double step) {
  Flight flight = flight_along(PathShape::dolly, scene, {640, 360}, 16);
  const glm::vec3 middle = scene.stands.front().bounds.box.centre();
  std::erase_if(flight.measured, [&](int tick) {
    const View view = flight.view(tick);
    return scene.stands.front().bounds.height_m() * view.focal_px() / glm::distance(view.camera.eye, middle) < 32;
  });
  std::vector<glm::dvec2> pools(1);
  for (const FrameResult& result : Rig(scene, technique, settings).measure(flight)) {
    if (pools.back().y >= 1000) pools.emplace_back();
    pools.back() += glm::dvec2(result.coverage.value_or(0), 1) * *result.reference_leaf_px;
  }
  EXPECT_GE(pools.size(), 3);
  std::vector<double> coverages;
  for (const glm::dvec2 pool : pools) {
    const double coverage = pool.x / pool.y;
    EXPECT_NEAR(coverage, 1, band) << "pool " << coverages.size();
    EXPECT_NEAR(coverage, coverages.empty() ? coverage : coverages.back(), step)
        << "a step before pool " << coverages.size();
    coverages.push_back(coverage);
  }
  return coverages;
}

}  // namespace forestlod
