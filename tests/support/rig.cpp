#include "tests/support/rig.hpp"

#include <nlohmann/json.hpp>

#include "core/experiment/experiment.hpp"
#include "core/experiment/statistics.hpp"
#include "core/image/mipmaps.hpp"
#include "core/scene/load_scene.hpp"
#include "techniques/registry.hpp"
#include "tests/support/files.hpp"

namespace forestlod {

Gpu test_gpu() {
  skip_without_drivers();
  const char* wanted = std::getenv("FORESTLOD_TEST_DEVICE");
  static const Gpu gpu = choose_gpu(list_gpus(), wanted != nullptr ? wanted : "");
  return gpu;
}

Rig::Rig(const Scene& scene, std::string_view technique, std::string_view settings, Features also)
    : Rig(scene, Variant{std::string(technique), std::string(settings)}.make(built_in_techniques()), also) {}

Rig::Rig(const Scene& scene, std::unique_ptr<Technique> technique, Features also)
    : scene_(scene), gpu_(test_gpu(), true, {}), technique_(std::move(technique)) {
  technique_->build(scene, {});
  renderer_ = gpu_.renderer(scene, *technique_, scene.environment.features() | also);
}

Captured Rig::show(const View& view, Capture capture) {
  renderer_->update(view);
  return renderer_->draw(view, capture);
}

std::vector<FrameResult> Rig::measure(const Flight& flight) {
  Reference reference(scene_, {});
  return measure_flight(*renderer_, reference, flight).frames;
}

FrameResult Rig::measure(const Camera& camera, glm::ivec2 size_px) {
  return measure(Flight{{{camera, scene_.environment}}, size_px, {0}}).front();
}

Scene scene_from_json(std::string_view json) {
  return load_scene(read_input(JsonNode::parse(json, "test")), [](std::string_view /*note*/) {});
}

Scene scene_of_model(const std::filesystem::path& file, int trees) {
  return scene_from_json(Json{{"trees", {{{"model", file.string()}, {"count", trees}}}}}.dump());
}

Scene scene_of_one(Prototype prototype) {
  Scene scene{"test"};
  scene.stands.emplace_back(std::move(prototype)).trees = {upright_tree(glm::vec3(0))};
  return scene;
}

Flight flight_along(PathShape shape, const Scene& scene, glm::ivec2 size_px, std::optional<int> frames,
                    float duration_s) {
  return Flight::along(lay_path({"test", shape}, scene, size_px, duration_s), size_px, frames).animate(scene);
}

Camera camera_for_height(const Scene& scene, float height_px, glm::ivec2 size_px, float azimuth_deg) {
  const Stand& stand = scene.stands.front();
  const Tree& tree = stand.trees.front();
  const float height_m = stand.bounds.height_m() * tree.scale;
  const glm::vec3 middle = tree.position + glm::vec3(0, height_m / 2, 0);
  const glm::vec3 outward{std::sin(glm::radians(azimuth_deg)), 0, std::cos(glm::radians(azimuth_deg))};
  return {middle + outward * (height_m * Camera().focal_px(size_px.y) / height_px), middle};
}

double mean_of(const std::vector<FrameResult>& frames, Measure measure) {
  return summarise(column(frames, measure)).value().mean;
}

Prototype square_leaves(const std::vector<glm::vec3>& centres, float edge_m) {
  Prototype prototype{.name = "squares"};
  prototype.materials.push_back({"leaf", opaque_texture(Image8(1, 1, {70, 130, 40, 255}), Wrap::clamp), Tissue::leaf});
  Mesh& square = prototype.base_leaves.emplace_back();
  for (const glm::vec2 uv : {glm::vec2(0, 0), {1, 0}, {1, 1}, {0, 1}})
    square.vertices.push_back({{uv - 0.5F, 0}, {0, 0, 1}, uv});
  square.indices = {0, 1, 2, 0, 2, 3};
  for (const glm::vec3 centre : centres) prototype.leaves.push_back({.position = centre, .scale = edge_m});
  return prototype;
}

}  // namespace forestlod
