// The commands that say what there is.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/model_facts.hpp"
#include "core/experiment/devices.hpp"
#include "core/experiment/file_schema.hpp"
#include "core/scene/load_scene.hpp"
#include "core/tree/curl_variants.hpp"

namespace forestlod::cli {
namespace {

Json describe(const Stand& stand) {
  const Prototype& prototype = stand.prototype;
  Json facts{{"name", prototype.name},
             {"trees", stand.trees.size()},
             {"triangles", count_triangles(prototype)},
             {"wood_triangles", count_triangles(prototype.wood)},
             {"leaves", prototype.leaves.size()},
             {"base_leaves", prototype.base_leaves.size()},
             {"flat_shapes", find_curl_variants(prototype.base_leaves).shapes.size()},
             {"leaf_bytes", leaf_bytes(prototype)},
             {"height_m", as_written(stand.bounds.height_m())}};
  if (!prototype.stems.empty()) facts["stems"] = prototype.stems;
  return facts;
}

Json describe(const Terrain& terrain) {
  const glm::vec3 size = terrain.level() ? glm::vec3(0) : terrain.site().size();
  return {{"level", terrain.level()}, {"triangles", terrain.mesh().triangles()}, {"relief_m", as_written(size.y)}};
}

Json describe(const Canopy& canopy) {
  glm::dvec4 area_m2(0);
  for (const glm::dvec4 texel : canopy.map.pixels) area_m2 += texel * (canopy.texel_m * canopy.texel_m / 65535.0);
  return {{"texels", {canopy.map.width, canopy.map.height}},
          {"texel_m", as_written(canopy.texel_m)},
          {"covered_m2", area_m2.x},
          {"covered_in_winter_m2", area_m2.w}};
}

/// Triangles and leaves are of every planted tree; base leaves and bytes are stored once a prototype.
Json describe(const Scene& scene) {
  if (scene.tree_count() == 1) return describe(scene.stands.front());
  size_t leaves = 0;
  size_t base_leaves = 0;
  size_t flat_shapes = 0;
  size_t bytes = 0;
  float height_m = 0;
  Json prototypes = Json::array();
  for (const Stand& stand : scene.stands) {
    leaves += stand.prototype.leaves.size() * stand.trees.size();
    base_leaves += stand.prototype.base_leaves.size();
    bytes += leaf_bytes(stand.prototype);
    for (const Tree& tree : stand.trees) height_m = std::max(height_m, stand.bounds.height_m() * tree.scale);
    prototypes.push_back(describe(stand));
    flat_shapes += prototypes.back()["flat_shapes"].get<size_t>();
  }
  return {{"name", scene.name},  {"trees", scene.tree_count()},      {"triangles", scene.triangle_count()},
          {"leaves", leaves},    {"base_leaves", base_leaves},       {"flat_shapes", flat_shapes},
          {"leaf_bytes", bytes}, {"height_m", as_written(height_m)}, {"prototypes", prototypes}};
}

std::string plain(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_object()) {
    std::vector<std::string> parts;
    for (const auto& [key, part] : value.items()) parts.push_back(key + " " + plain(part));
    return fmt::format("{}", fmt::join(parts, ", "));
  }
  return value.is_number_float() ? fmt::format("{:.4g}", value.get<double>()) : value.dump();
}

Json describe(const Params& params) {
  Json all = Json::array();
  for (const Param& param : params) {
    all.push_back(
        {{"name", param.name}, {"default", param.value()}, {"values", param.allowed_values()}, {"help", param.help}});
  }
  return all;
}

void print_params(const Params& params) {
  for (const Param& param : params) {
    fmt::println("  {} = {}  ({})\n      {}", param.name, plain(param.value()), param.allowed_values(), param.help);
  }
}

Json describe(Species& species) {
  // A height that is left alone is shown as the size that it would replace.
  if (species.controls.height == 0) species.controls.height = species.crown.size_m;
  const Json written = species_to_json(species);
  return {{"crown_shape", written["crown"]["shape"]},
          {"leaf_style", written["leaf"]["style"]},
          {"bark_style", written["bark"]["style"]},
          {"recipe", written["recipe"]},
          {"controls", describe(control_params(species.controls))}};
}

Json describe(const TechniqueInfo& info) {
  const std::unique_ptr<Technique> technique = info.make();
  const Json quality{{"setting", info.quality_setting}, {"sweep", info.quality_sweep}};
  return {{"name", info.name},
          {"summary", info.summary},
          {"api", name_of(technique->api(), api_names)},
          {"raster", name_of(technique->raster(), raster_names)},
          {"quality", info.quality_setting.empty() ? Json() : quality},
          {"settings", describe(technique->params())}};
}

}  // namespace

int inspect(const Options& options, const Registry& /*registry*/) {
  SceneSpec spec = scene_from(options);
  const Scene scene = load_scene(spec, print_note, open_cache());
  Json facts = describe(scene);
  facts["terrain"] = describe(scene.terrain);
  facts["canopy"] = describe(scene.canopy);
  if (!scene.bodies.empty()) {
    size_t joints = 0;
    for (const Stand& stand : scene.stands)
      joints = std::max(joints, stand.prototype.joints.size() + stand.prototype.leaves.size());
    facts["bodies"] = {{"count", scene.bodies.all.size()},
                       {"triangles", scene.bodies.joined().triangles()},
                       {"most_joints_a_tree", joints}};
  }
  Species* species = spec.trees.size() == 1 ? std::get_if<Species>(&spec.trees.front().source) : nullptr;
  if (species != nullptr) facts.update(describe(*species));
  const Json models = describe_models(spec, open_cache());
  if (options.json) {
    if (!models.empty()) facts["models"] = models;
    fmt::println("{}", json_text(facts));
    return 0;
  }
  facts.erase("controls");
  if (facts.contains("prototypes")) facts["prototypes"] = facts["prototypes"].size();
  for (const auto& [key, value] : facts.items()) fmt::println("{:<16}{}", key, plain(value));
  print_models(models);
  if (species != nullptr) {
    fmt::println("controls");
    print_params(control_params(species->controls));
  }
  return 0;
}

int techniques(const Options& options, const Registry& registry) {
  if (options.json) {
    Json all = Json::array();
    for (const TechniqueInfo& info : registry) all.push_back(describe(info));
    fmt::println("{}", json_text(all));
    return 0;
  }
  for (const TechniqueInfo& info : registry) {
    const std::unique_ptr<Technique> technique = info.make();
    fmt::println("{}: {}", info.name, info.summary);
    print_params(technique->params());
    if (!info.quality_setting.empty()) {
      fmt::println("  --sweep runs {} at {}", info.quality_setting, fmt::join(info.quality_sweep, ", "));
    }
    fmt::println("");
  }
  return 0;
}

int schema(const Options& options, const Registry& registry) {
  const size_t kind =
      JsonNode(options.input.empty() ? "any" : options.input, "KIND").choice("kind of file", file_kind_names);
  fmt::println("{}", json_text(file_schema(static_cast<FileKind>(kind), registry)));
  return 0;
}

int devices(const Options& /*options*/, const Registry& /*registry*/) {
  const std::vector<Gpu> gpus = list_gpus();
  choose_gpu(gpus, "");
  for (size_t number = 1; const Gpu& gpu : gpus) {
    fmt::println("{}  {}{}{}", number, gpu.info().name, gpu.info().software ? ", software" : "",
                 number == 1 ? ", the default" : "");
    fmt::println("   {}", gpu.gl.present() ? gpu.gl.info.driver : "no OpenGL 4.6");
    fmt::println("   {}, {} mesh shaders", gpu.vulkan.present() ? gpu.vulkan.info.driver : "no Vulkan 1.3",
                 gpu.info().mesh_shaders ? "with" : "no");
    ++number;
  }
  return 0;
}

}  // namespace forestlod::cli
