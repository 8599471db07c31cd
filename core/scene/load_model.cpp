#include "core/scene/load_model.hpp"

#include <algorithm>

#include "core/scene/model_spec.hpp"
#include "core/tree/crown_shade.hpp"
#include "core/tree/import/import.hpp"
#include "core/tree/import/own_lods.hpp"
#include "core/tree/import/rig.hpp"
#include "core/tree/leaf_order.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

Stand stand_of(Prototype prototype, std::vector<Prototype> levels, std::optional<bool> evergreen, size_t most_joints) {
  rig_from_geometry(prototype);
  shade_crown(prototype, levels);
  if (evergreen) prototype.seasons.evergreen = *evergreen;
  Stand stand(std::move(prototype), most_joints);
  if (levels.empty()) return stand;
  rig_like(stand.prototype, levels);
  for (Prototype& level : levels) order_leaves(level.leaves);
  stand.digest = digest_of(stand.digest, levels);
  stand.authored_levels = std::move(levels);
  return stand;
}

/// Of all that is known without opening a file.
Digest request_of(const TreeSpec& tree) {
  Hasher hasher;
  hasher(tree.height_m.value_or(0), tree.evergreen.has_value(), tree.evergreen.value_or(false),
         material_choices_digest(tree.materials));
  const auto& model = std::get<fs::path>(tree.source);
  hasher(model.filename().string());
  for (const fs::path& file : lod_files(model)) {
    std::error_code missing;
    hasher(absolute(file).lexically_normal().string(), file_size(file, missing));
  }
  return hasher.digest;
}

}  // namespace

LoadedModel load_model(const TreeSpec& tree, const Cache& disk, size_t most_joints) {
  const Digest request = digest_of(request_of(tree), most_joints);
  // Which files matter is known only from an earlier import.
  if (const auto lookups = disk.find<std::vector<FileLookup>>("model_files", request)) {
    if (auto found = disk.find<LoadedModel>("models", digest_of(request, digest_of_files(*lookups))))
      return *std::move(found);
  }
  const auto start = fs::file_time_type::clock::now();
  ImportedTree imported = import_tree(std::get<fs::path>(tree.source), {tree.height_m, tree.materials});
  LoadedModel loaded{stand_of(std::move(imported.prototype), std::move(imported.levels), tree.evergreen, most_joints),
                     std::move(imported.materials), std::move(imported.notes)};
  if (disk.folder().empty()) return loaded;
  const Digest contents = digest_of_files(imported.lookups);
  if (!changed_since(imported.lookups, start)) {
    disk.put("models", digest_of(request, contents), loaded, Cache::Packing::fast);
    disk.put("model_files", request, imported.lookups);
  }
  return loaded;
}

}  // namespace forestlod
