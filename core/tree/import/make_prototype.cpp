#include "core/tree/import/make_prototype.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/tree/import/base_leaves.hpp"
#include "core/tree/import/limits.hpp"
#include "core/tree/import/make_material.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/translucency.hpp"

namespace forestlod {
namespace {

/// A leaf of no more triangles than this gets its outline from a texture.
constexpr size_t most_card_triangles = 8;

/// What can be done for a surface apart from all the others.
struct Prepared {
  Material bark;
  Groups leaves;
};

std::vector<Prepared> prepare(std::span<Surface> surfaces) {
  std::vector<Prepared> prepared(surfaces.size());
  parallel_for(surfaces.size(), [&](size_t index) {
    Surface& surface = surfaces[index];
    if (surface.leaves.triangles() > 0) prepared[index].leaves = find_leaves(surface.leaves, surface.triangles_a_leaf);
    if (surface.wood.triangles() == 0) return;
    finish_mesh(surface.wood);
    prepared[index].bark = make_material(surface.material, Tissue::wood, {&surface.wood, 1});
  });
  return prepared;
}

void add_wood(Mesh wood, Material bark, Prototype& prototype) {
  wood.material = static_cast<uint32_t>(prototype.materials.size());
  prototype.wood.push_back(std::move(wood));
  prototype.materials.push_back(std::move(bark));
}

void note_solid_leaves(const Surface& surface, bool cards, Notes& notes) {
  const std::string& name = surface.material.name;
  const auto advice = [&](std::string_view map) {
    if (!surface.has_uvs) return std::string();
    return fmt::format(R"(; a scene can bind one with "textures": {{"{}": {{"{}": FILE}}}})", name, map);
  };
  if (const auto& loss = surface.material.lost_definition) {
    notes.push_back(fmt::format("material \"{}\": {}, so its leaves are solid and plain", name, *loss));
  } else if (!surface.material.names_texture) {
    notes.push_back(
        fmt::format("material \"{}\" names no texture, so its leaves are solid and plain{}", name, advice("colour")));
  } else if (cards) {
    notes.push_back(fmt::format("material \"{}\" is opaque, so its leaves are solid cards with no opacity map{}", name,
                                advice("opacity")));
  }
}

void add_foliage(Surface& surface, const Groups& pieces, std::string_view source, Prototype& prototype, Notes& notes) {
  const SourceMaterial& material = surface.material;
  check_model_limit(prototype.leaves.size() + pieces.size(), max_model_leaves, "leaves", source);
  const bool cards = surface.leaves.triangles() <= most_card_triangles * pieces.size();
  if (material.missing_opacity && (material.alpha == AlphaUse::declared || cards)) {
    throw InputError(
        fmt::format(R"({}: material "{}": texture {} is missing, and the leaves' outlines are in it; put it )"
                    R"(beside the model, or bind it with a scene's "textures")",
                    source, material.name, *material.missing_opacity));
  }
  if (material.lost_definition && surface.has_uvs) {
    throw InputError(
        fmt::format(R"({}: material "{}": {}, so the leaves' outlines are unknown; put the whole MTL file beside )"
                    R"(the model, or bind the leaves' maps with a scene's "textures")",
                    source, material.name, *material.lost_definition));
  }
  const size_t first_base = prototype.base_leaves.size();
  surface.leaves.material = static_cast<uint32_t>(prototype.materials.size());
  add_leaves(surface.leaves, pieces, prototype);
  const std::span<const Mesh> base_leaves = std::span(prototype.base_leaves).subspan(first_base);
  if (base_leaves.empty()) return;
  prototype.materials.push_back(make_material(material, Tissue::leaf, base_leaves));
  if (!prototype.materials.back().cutout) note_solid_leaves(surface, cards, notes);
}

MaterialReport add_surface(Surface surface, Prepared prepared, std::string_view source, Prototype& prototype,
                           Notes& notes) {
  const SourceMaterial& material = surface.material;
  MaterialReport report{material.name, surface.wood.triangles(), surface.leaves.triangles()};
  const size_t materials = prototype.materials.size();
  const size_t leaves = prototype.leaves.size();
  const size_t base_leaves = prototype.base_leaves.size();
  if (report.wood_triangles > 0) add_wood(std::move(surface.wood), std::move(prepared.bark), prototype);
  if (report.leaf_triangles > 0) add_foliage(surface, prepared.leaves, source, prototype, notes);
  report.leaves = prototype.leaves.size() - leaves;
  report.base_leaves = prototype.base_leaves.size() - base_leaves;
  report.reasons = surface.reasons;
  if (material.has_colour_map) report.maps.emplace_back("colour");
  if (std::ranges::any_of(std::span(prototype.materials).subspan(materials), &Material::cutout))
    report.maps.emplace_back("opacity");
  if (!material.normal.pixels.empty()) report.maps.emplace_back("normal");
  if (material.translucency.pixels.size() > 1 && report.leaves > 0) report.maps.emplace_back("translucency");
  return report;
}

void note_outcome(const Prototype& prototype, size_t source_triangles, Notes& notes) {
  if (const size_t lost = source_triangles - count_triangles(prototype); lost > 0) {
    notes.push_back(fmt::format("{} loose leaf triangles have no area, and are left out", lost));
  }
  if (prototype.leaves.empty()) {
    notes.emplace_back(R"(no leaves found, so all is wood; a scene's "leaf_materials" can name them)");
  }
}

}  // namespace

MadePrototype make_prototype(Model model, std::string_view source, Notes& notes) {
  complete_translucency(model);
  MadePrototype made;
  size_t triangles = 0;
  std::vector<Prepared> prepared = prepare(model.surfaces);
  for (size_t index = 0; Surface& surface : model.surfaces) {
    triangles += surface.triangles();
    made.materials.push_back(
        add_surface(std::move(surface), std::move(prepared[index++]), source, made.prototype, notes));
  }
  if (count_triangles(made.prototype) == 0) throw InputError(fmt::format("{}: the model has no area", source));
  made.prototype.translucency = mean_translucency(made.prototype);
  note_outcome(made.prototype, triangles, notes);
  return made;
}

}  // namespace forestlod
