#include "techniques/broadleaf/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/bake/quad_mesh.hpp"
#include "core/base/params.hpp"

namespace forestlod::broadleaf {
namespace {

/// The quads of one height, with their cells.
struct Level {
  Mesh quads;
  std::vector<glm::vec4> cells;
  Json children = Json::array();
  Json radii_m = Json::array();
  /// The sum over quads of their two edges.
  float edges_m = 0;

  void add(const Quad& quad, glm::vec4 cell, float radius_m) {
    radii_m.push_back(as_written(radius_m));
    append_quad(quad, 0, quads);
    cells.push_back(cell);
    edges_m += 2 * (glm::length(quad.tangent) + glm::length(quad.binormal));
  }
};

/// By height. The base leaves' quads, each in its own space, are at 0.
std::vector<Level> levels_of(const LodForest& forest) {
  std::vector<Level> levels(forest.root_height + 1);
  for (size_t cell = 0; cell < forest.nodes.size(); ++cell) {
    const Node node = forest.node(cell);
    levels[node.height].add(quad_of(node), forest.atlas.cells[cell], node.radius);
    levels[node.height].children.push_back(node.child_count);
  }
  for (size_t cell = forest.nodes.size(); const BaseLeaf& base : forest.references.bases) {
    levels.front().add({base.centre, base.tangent, base.binormal}, forest.atlas.cells[cell++], base.radius);
  }
  return levels;
}

/// In the order of the first merged level's children, which the source's meshes do not have.
std::string leaves_csv(const LeafReferences& references) {
  std::string text = "base,x,y,z,qx,qy,qz,qw,scale,red,green,blue\n";
  for (size_t index = 0; index < references.leaves.size(); ++index) {
    const PlacedLeaf leaf = references.unpack(index);
    text += std::to_string(references.style(index).base);
    for (const float value :
         {leaf.position.x, leaf.position.y, leaf.position.z, leaf.rotation.x, leaf.rotation.y, leaf.rotation.z,
          leaf.rotation.w, leaf.scale, leaf.colour.r, leaf.colour.g, leaf.colour.b})
      text += fmt::format(",{:.6g}", value);
    text += '\n';
  }
  return text;
}

/// What a reader needs to use a level's images as they are drawn.
void add_scales(Json& entry, const Level& level, const ViewGains& gains) {
  entry["radii_m"] = level.radii_m;
  for (const float gain : gains) entry["gains"].push_back(as_written(gain));
}

}  // namespace

Json export_forest(const Prototype& prototype, const LodForest& forest, const Wood& wood, float threshold_px,
                   float wood_error_px, const FileSink& write) {
  Json entry{{"translucency", as_written(prototype.translucency)},
             {"levels", {export_level("source", prototype, expand_tree(prototype), {}, {}, write)}}};
  const std::vector<Level> levels = levels_of(forest);
  Atlas atlas = forest.atlas;
  for (size_t height = 1; height < levels.size(); ++height) {
    const Level& level = levels[height];
    // Where its mean quad, seen from a mean direction, comes to the threshold.
    const float starts_px_per_m = threshold_px * static_cast<float>(level.cells.size()) / (pi / 4 * level.edges_m);
    const auto fine_enough = std::ranges::count_if(
        wood.levels, [&](const WoodRange& range) { return range.error_m * starts_px_per_m <= wood_error_px; });
    atlas.cells = level.cells;
    entry["levels"].back()["ends_px_per_m"] = as_written(starts_px_per_m);
    entry["levels"].push_back(export_level("merged_" + std::to_string(height), prototype,
                                           wood.meshes_of(static_cast<size_t>(fine_enough) - 1), level.quads, atlas,
                                           write));
    entry["levels"].back()["children"] = level.children;
    add_scales(entry["levels"].back(), level, forest.gains[height].in_leaf);
  }
  entry["levels"].back()["ends_px_per_m"] = 0;
  atlas.cells = levels.front().cells;
  if (atlas.cells.empty()) return entry;
  entry["base_leaves"] = export_level("base_leaves", prototype, {}, levels.front().quads, atlas, write);
  add_scales(entry["base_leaves"], levels.front(), forest.gains.front().in_leaf);
  entry["leaves"] = "leaves.csv";
  write("leaves.csv", leaves_csv(forest.references));
  return entry;
}

}  // namespace forestlod::broadleaf
