#include "core/scene/load_scene.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/scene/planting.hpp"
#include "core/tree/crown_shade.hpp"
#include "core/tree/grow/grow.hpp"
#include "core/tree/import/import.hpp"

namespace forestlod {
namespace {

void scale_to_height(Prototype& prototype, float height_m) {
  const float factor = height_m / measure_bounds(prototype).height_m();
  for (Mesh& mesh : prototype.wood) {
    for (Vertex& vertex : mesh.vertices) vertex.position *= factor;
  }
  for (Leaf& leaf : prototype.leaves) {
    leaf.position *= factor;
    leaf.scale *= factor;
  }
  for (Joint& joint : prototype.joints) {
    joint = {joint.position * factor, joint.parent, joint.length_m * factor, joint.radius_m * factor};
  }
}

Stand shaded_stand(Prototype prototype) {
  shade_crown(prototype);
  return Stand(std::move(prototype));
}

std::vector<Stand> make_stands(const TreeSpec& tree, int seed, const NoteSink& note) {
  std::vector<Stand> stands;
  if (const auto* species = std::get_if<Species>(&tree.source)) {
    stands.resize(static_cast<size_t>(std::min(tree.prototypes, tree.count)));
    parallel_for(stands.size(), [&](size_t index) {
      Prototype prototype = grow_tree(*species, tree.grade, static_cast<uint64_t>(seed) + (uint64_t{index} << 32));
      if (tree.height_m) scale_to_height(prototype, *tree.height_m);
      stands[index] = shaded_stand(std::move(prototype));
    });
  } else {
    ImportedTree imported = import_tree(std::get<std::filesystem::path>(tree.source), {tree.height_m});
    for (const std::string& line : imported.notes) note(line);
    stands.push_back(shaded_stand(std::move(imported.prototype)));
  }
  return stands;
}

}  // namespace

Scene load_scene(const SceneSpec& spec, const NoteSink& note) {
  std::vector<std::vector<Stand>> stands_by_entry;
  std::vector<PlantingOrder> orders;
  stands_by_entry.reserve(spec.trees.size());
  for (const TreeSpec& tree : spec.trees) {
    stands_by_entry.push_back(make_stands(tree, spec.seed, note));
    orders.push_back({stands_by_entry.back(), static_cast<size_t>(tree.count)});
  }
  plant(orders, spec.size_m, static_cast<uint64_t>(spec.seed));

  Scene scene{.name = spec.name, .environment = spec.environment};
  for (std::vector<Stand>& stands : stands_by_entry) {
    for (Stand& stand : stands) {
      if (!stand.trees.empty()) scene.stands.push_back(std::move(stand));
    }
  }
  return scene;
}

}  // namespace forestlod
