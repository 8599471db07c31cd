#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/scene/prototype_cache.hpp"
#include "core/tree/export_gltf.hpp"

namespace forestlod::cli {

int grow(const Options& options, const Registry& /*registry*/) {
  SceneSpec scene = scene_from(options);
  TreeSpec& tree = scene.trees.front();
  auto* species = std::get_if<Species>(&tree.source);
  if (species == nullptr || scene.trees.size() > 1) {
    throw InputError(fmt::format("{}: grow takes one species: a preset's name or a species file", options.input));
  }
  for (const std::string& setting : options.settings) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw InputError(fmt::format("--set {}: expected KEY=VALUE, such as gnarl=2", setting));
    set_species_value(*species, setting.substr(0, equals),
                      JsonNode::from_argument(setting.substr(equals + 1), "--set " + setting));
  }
  check_growth_limits(*species, JsonNode(nullptr, "--set"));
  const auto bend = static_cast<float>(JsonNode::from_argument(options.bend, "--bend").number({0, 1}));
  check_output_file(options, ".glb");

  const Prototype prototype = grow_prototype(tree, scene.seed, 0, paint_materials(*species, tree.grade));
  const TreeBounds bounds = measure_bounds(prototype);
  std::vector<Mesh> meshes = expand_tree(prototype);
  if (bend > 0) bend_leaf_normals(meshes, prototype.materials, bounds.crown, bend);
  write_file(options.out, encode_glb(prototype.name, meshes, prototype.materials, prototype.base_leaves));
  fmt::println("{}: {:.1f} m, {} leaves, {} triangles", options.out, bounds.height_m(), prototype.leaves.size(),
               count_triangles(prototype));
  return 0;
}

}  // namespace forestlod::cli
