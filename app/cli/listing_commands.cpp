// The commands that say what there is.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "core/experiment/devices.hpp"
#include "core/scene/load_scene.hpp"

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
             {"leaf_bytes", leaf_bytes(prototype)},
             {"height_m", as_written(stand.bounds.height_m())}};
  if (!prototype.stems.empty()) facts["stems"] = prototype.stems;
  return facts;
}

/// Triangles and leaves are of every planted tree; base leaves and bytes are stored once a prototype.
Json describe(const Scene& scene) {
  if (scene.tree_count() == 1) return describe(scene.stands.front());
  size_t leaves = 0;
  size_t base_leaves = 0;
  size_t bytes = 0;
  float height_m = 0;
  Json prototypes = Json::array();
  for (const Stand& stand : scene.stands) {
    leaves += stand.prototype.leaves.size() * stand.trees.size();
    base_leaves += stand.prototype.base_leaves.size();
    bytes += leaf_bytes(stand.prototype);
    for (const Tree& tree : stand.trees) height_m = std::max(height_m, stand.bounds.height_m() * tree.scale);
    prototypes.push_back(describe(stand));
  }
  return {{"name", scene.name},
          {"trees", scene.tree_count()},
          {"triangles", scene.triangle_count()},
          {"leaves", leaves},
          {"base_leaves", base_leaves},
          {"leaf_bytes", bytes},
          {"height_m", as_written(height_m)},
          {"prototypes", prototypes}};
}

std::string plain(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number_float() ? fmt::format("{:.4g}", value.get<double>()) : value.dump();
}

Json describe(const TechniqueInfo& info) {
  const std::unique_ptr<Technique> technique = info.make();
  Json settings = Json::array();
  for (const Param& param : technique->params()) {
    settings.push_back(
        {{"name", param.name}, {"default", param.value()}, {"values", param.allowed_values()}, {"help", param.help}});
  }
  const Json quality{{"setting", info.quality_setting}, {"sweep", info.quality_sweep}};
  return {{"name", info.name},
          {"summary", info.summary},
          {"api", name_of(technique->api(), api_names)},
          {"raster", name_of(technique->raster(), raster_names)},
          {"quality", info.quality_setting.empty() ? Json() : quality},
          {"settings", settings}};
}

}  // namespace

int inspect(const Options& options, const Registry& /*registry*/) {
  const Json facts = describe(load_scene(scene_from(options), print_note));
  if (options.json) {
    fmt::println("{}", json_text(facts));
    return 0;
  }
  for (const auto& [key, value] : facts.items()) {
    fmt::println("{:<16}{}", key, key == "prototypes" ? std::to_string(value.size()) : plain(value));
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
    for (const Param& param : technique->params()) {
      fmt::println("  {} = {}  ({})\n      {}", param.name, plain(param.value()), param.allowed_values(), param.help);
    }
    if (!info.quality_setting.empty()) {
      fmt::println("  --sweep runs {} at {}", info.quality_setting, fmt::join(info.quality_sweep, ", "));
    }
    fmt::println("");
  }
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
