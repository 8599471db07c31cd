#include "core/tree/import/import.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/tree/import/base_leaves.hpp"
#include "core/tree/import/make_material.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/placement.hpp"
#include "core/tree/import/tissue.hpp"

namespace forestlod {
namespace {

constexpr std::array<std::string_view, 5> model_extensions{".gltf", ".glb", ".obj", ".fbx", ".dae"};
/// A leaf of no more triangles than this gets its outline from a texture.
constexpr size_t most_card_triangles = 8;

void add_wood(Surface& surface, Prototype& prototype) {
  Mesh& wood = prototype.wood.emplace_back(std::move(surface.wood));
  wood.material = static_cast<uint32_t>(prototype.materials.size());
  finish_mesh(wood);
  prototype.materials.push_back(make_material(surface.material, Tissue::wood, {&wood, 1}));
}

void add_foliage(Surface& surface, const std::filesystem::path& file, Prototype& prototype, Notes& notes) {
  const SourceMaterial& source = surface.material;
  const Groups pieces = find_leaves(surface.leaves, surface.triangles_a_leaf);
  const bool cards = surface.leaves.triangles() <= most_card_triangles * pieces.size();
  if (source.missing_opacity && (source.alpha == AlphaUse::declared || cards)) {
    throw InputError(
        fmt::format("{}: material \"{}\": texture {} is missing, and the leaves' outlines are in it; put it "
                    "beside the model",
                    file.string(), source.name, *source.missing_opacity));
  }
  const size_t first_base = prototype.base_leaves.size();
  surface.leaves.material = static_cast<uint32_t>(prototype.materials.size());
  add_leaves(surface.leaves, pieces, prototype);
  const std::span<const Mesh> base_leaves = std::span(prototype.base_leaves).subspan(first_base);
  if (base_leaves.empty()) return;
  prototype.materials.push_back(make_material(source, Tissue::leaf, base_leaves));
  if (!source.names_texture) {
    notes.push_back(fmt::format("material \"{}\" names no texture, so its leaves are solid and plain", source.name));
  } else if (cards && !prototype.materials.back().cutout) {
    notes.push_back(fmt::format("material \"{}\" is opaque, so its leaves are solid cards", source.name));
  }
}

void note_outcome(const Prototype& prototype, size_t source_triangles, Notes& notes) {
  if (const size_t lost = source_triangles - count_triangles(prototype); lost > 0) {
    notes.push_back(fmt::format("{} loose leaf triangles have no area, and are left out", lost));
  }
  if (prototype.leaves.empty()) {
    notes.emplace_back(R"(no leaves found, so all is wood; a scene's "leaf_materials" can name them)");
  } else if (prototype.base_leaves.size() > std::max<size_t>(8, prototype.leaves.size() / 2)) {
    notes.push_back(
        fmt::format("its leaves differ in shape, normals or texture coordinates: {} leaves need {} base leaves",
                    prototype.leaves.size(), prototype.base_leaves.size()));
  }
}

}  // namespace

bool is_model_file(const std::filesystem::path& file) {
  return std::ranges::count(model_extensions, lower_extension(file)) > 0;
}

ImportedTree import_tree(const std::filesystem::path& file, const ImportOptions& options) {
  if (!is_model_file(file)) {
    throw InputError(
        fmt::format("{}: not a model file; use one of {}", file.string(), fmt::join(model_extensions, ", ")));
  }
  if (options.height_m && !(std::isfinite(*options.height_m) && *options.height_m > 0)) {
    throw InputError(fmt::format("{}: the height must be over 0 m, not {}", file.string(), *options.height_m));
  }
  Notes notes;
  Model model = read_model(file, options, notes);
  const float size = glm::length(bounds_of(model).size());
  for (Surface& surface : model.surfaces) sort_by_looks(surface, size, notes);
  place_in_tree_space(model, options.height_m, file.string(), notes);

  ImportedTree tree{.prototype = {.name = file.stem().string()}};
  size_t triangles = 0;
  for (Surface& surface : model.surfaces) {
    triangles += surface.wood.triangles() + surface.leaves.triangles();
    if (surface.wood.triangles() > 0) add_wood(surface, tree.prototype);
    if (surface.leaves.triangles() > 0) add_foliage(surface, file, tree.prototype, notes);
  }
  if (count_triangles(tree.prototype) == 0) throw InputError(fmt::format("{}: the model has no area", file.string()));
  note_outcome(tree.prototype, triangles, notes);
  notes.erase(std::unique(notes.begin(), notes.end()), notes.end());
  for (const std::string& note : notes) tree.notes.push_back(fmt::format("{}: {}", file.filename().string(), note));
  return tree;
}

}  // namespace forestlod
