#include "app/cli/model_facts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/scene/load_model.hpp"
#include "core/tree/curl_variants.hpp"

namespace forestlod::cli {
namespace {

std::string_view taken_for(const MaterialReport& material) {
  if (material.leaf_triangles == 0) return "wood";
  return material.wood_triangles == 0 ? "leaves" : "leaves and wood";
}

Json describe(const MaterialReport& material) {
  return {{"name", material.name},
          {"taken_for", taken_for(material)},
          {"why", material.reasons},
          {"wood_triangles", material.wood_triangles},
          {"leaf_triangles", material.leaf_triangles},
          {"leaves", material.leaves},
          {"base_leaves", material.base_leaves},
          {"maps", material.maps}};
}

Json describe(const LoadedModel& model) {
  const Prototype& prototype = model.stand.prototype;
  const size_t shapes = find_curl_variants(prototype.base_leaves).shapes.size();
  Json facts{
      {"name", prototype.name},
      {"leaves", prototype.leaves.size()},
      {"flat_shapes", shapes},
      {"leaves_repeat", prototype.leaves.empty() ? Json() : Json(leaves_repeat(prototype.leaves.size(), shapes))},
      {"translucency", as_written(prototype.translucency)},
      {"lod_triangles", Json::array({count_triangles(prototype)})}};
  for (const Prototype& level : model.stand.authored_levels) facts["lod_triangles"].push_back(count_triangles(level));
  for (const MaterialReport& material : model.materials) facts["materials"].push_back(describe(material));
  return facts;
}

void print_material(const Json& material) {
  const auto count = [&](const char* key) { return material[key].get<size_t>(); };
  const auto words = [&](const char* key) { return material[key].get<std::vector<std::string>>(); };
  fmt::println("  \"{}\" is {}: {}", material["name"].get<std::string>(), material["taken_for"].get<std::string>(),
               fmt::join(words("why"), "; "));
  std::vector<std::string> parts{fmt::format("{} triangles", count("wood_triangles") + count("leaf_triangles"))};
  if (count("leaves") > 0)
    parts.push_back(fmt::format("{} leaves from {} base leaves", count("leaves"), count("base_leaves")));
  parts.push_back(material["maps"].empty() ? "no maps" : fmt::format("maps of {}", fmt::join(words("maps"), ", ")));
  fmt::println("      {}", fmt::join(parts, "; "));
}

}  // namespace

Json describe_models(const SceneSpec& spec, const Cache& cache) {
  Json models = Json::array();
  for (const TreeSpec& tree : spec.trees) {
    if (!std::holds_alternative<Species>(tree.source)) models.push_back(describe(load_model(tree, cache)));
  }
  return models;
}

void print_models(const Json& models) {
  for (const Json& model : models) {
    fmt::println("{:<16}{}", "model", model["name"].get<std::string>());
    for (const Json& material : model["materials"]) print_material(material);
    if (model["leaves_repeat"] == false) {
      fmt::println("  Its leaves do not repeat, and so will not compress: {} leaves have {} flat shapes",
                   model["leaves"].get<size_t>(), model["flat_shapes"].get<size_t>());
    }
    if (const auto triangles = model["lod_triangles"].get<std::vector<size_t>>(); triangles.size() > 1)
      fmt::println("  Its own LODs have {} triangles", fmt::join(triangles, ", "));
  }
}

}  // namespace forestlod::cli
