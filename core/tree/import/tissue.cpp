#include "core/tree/import/tissue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <unordered_map>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/tree/import/looks.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/pieces.hpp"
#include "core/tree/import/placement.hpp"
#include "core/tree/import/welded_leaves.hpp"

namespace forestlod {
namespace {

/// Fewer flat or green pieces than this are end caps, a ground plate or a label.
constexpr size_t fewest_leaves = 8;

/// The leaves that are welded to the wood, or none if they are too few to believe.
std::vector<std::vector<uint32_t>> welded_leaves(const Mesh& mesh, const Groups& pieces,
                                                 std::span<const PieceLooks> looks, const SourceMaterial& material,
                                                 float tree_size) {
  std::vector<std::vector<uint32_t>> leaves;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const bool is_mixed = looks[i].foliage_share > 0 && pieces[i].size() > fewest_leaves;
    if (!is_mixed || (looks[i].is_leaf_like(tree_size) && looks[i].size() < 0.25F * tree_size)) continue;
    auto found = find_welded_leaves(mesh, pieces[i], material, tree_size);
    // One leaf would be the piece itself, with or without its stalk.
    if (found.size() > 1) std::ranges::move(found, std::back_inserter(leaves));
  }
  if (leaves.size() < fewest_leaves) leaves.clear();
  return leaves;
}

std::string describe(const std::map<LeafSign, size_t>& signs) {
  constexpr std::array words{"with holes", "flat", "small and green", "like the others"};
  std::vector<std::string> parts;
  parts.reserve(signs.size());
  for (const auto& [sign, count] : signs)
    parts.push_back(fmt::format("{} {}", count, words.at(static_cast<size_t>(sign))));
  return fmt::format("{}", fmt::join(parts, ", "));
}

void sort_surface(Surface& surface, float tree_size, Notes& notes) {
  const Mesh mesh = std::exchange(surface.undecided, {});
  const Groups pieces = find_pieces(mesh);
  std::vector<PieceLooks> looks(pieces.size());
  parallel_for(pieces.size(), [&](size_t i) { looks[i] = look_at(mesh, pieces[i], surface.material); });
  const auto welded = welded_leaves(mesh, pieces, looks, surface.material, tree_size);
  std::vector<bool> is_cut_off(mesh.triangles());
  for (const std::vector<uint32_t>& leaf : welded) {
    append_triangles(mesh, leaf, surface.leaves);
    for (const uint32_t triangle : leaf) is_cut_off[triangle] = true;
  }
  const auto bore_leaves = [&](size_t i) {
    return std::ranges::any_of(pieces[i], [&](uint32_t triangle) { return is_cut_off[triangle]; });
  };

  // Pieces of one kind are copies of one thing, some more bent than others, so they go by their majority.
  const std::vector<uint64_t> kinds = kinds_of(mesh, pieces);
  std::unordered_map<uint64_t, int> votes;
  for (size_t i = 0; i < pieces.size(); ++i)
    votes[kinds[i]] += looks[i].is_leaf_like(tree_size) && !bore_leaves(i) ? 1 : -1;
  const auto is_leaf = [&](uint64_t kind) { return votes[kind] > 0; };
  const auto count = static_cast<size_t>(std::ranges::count_if(kinds, is_leaf));
  const bool has_leaves =
      count >= (!welded.empty() || std::ranges::any_of(looks, &PieceLooks::is_cut_out) ? 1 : fewest_leaves);
  for (size_t i = 0; i < pieces.size(); ++i) {
    for (const uint32_t triangle : pieces[i]) {
      if (!is_cut_off[triangle])
        append_triangles(mesh, {&triangle, 1}, has_leaves && is_leaf(kinds[i]) ? surface.leaves : surface.wood);
    }
  }
  const auto say = [&](const std::string& reason) {
    surface.add_reason(reason);
    notes.push_back(fmt::format("material \"{}\": {}", surface.material.name, reason));
  };
  if (!welded.empty()) say(fmt::format("{} leaves are cut from its wood by texture and colour", welded.size()));
  if (has_leaves) {
    std::map<LeafSign, size_t> signs;
    for (size_t i = 0; i < pieces.size(); ++i) {
      if (is_leaf(kinds[i])) ++signs[looks[i].leaf_sign(tree_size)];
    }
    say(fmt::format("{} of its {} pieces are taken for leaves: {}", count, pieces.size(), describe(signs)));
  } else if (count > 0) {
    surface.add_reason(fmt::format("only {} of its {} pieces look like leaves, and it takes {} that have no holes",
                                   count, pieces.size(), fewest_leaves));
  } else if (welded.empty()) {
    surface.add_reason(
        fmt::format("its {} pieces have no holes, and are neither flat nor small and green", pieces.size()));
  }
}

}  // namespace

std::optional<Tissue> tissue_named(std::string_view name) {
  static const std::regex camel_hump("([a-z])([A-Z])");
  static const std::regex of_the_whole_tree("(broad|long|short|big) ?leaf|leaf(y|less)|(red|dog|cotton) wood");
  static const std::regex leaf("leaf|leav|foliage|needle|frond|blossom|petal|blatt|blaetter|feuill|hoja|folha|fogli");
  static const std::regex wood("bark|trunk|tronc|stamm|ecorce|corteza|(^|[^a-z])(wood|stem|rinde)");
  const std::string spaced = lower_case(std::regex_replace(std::string(name), camel_hump, "$1 $2"));
  const std::string words = std::regex_replace(spaced, of_the_whole_tree, " ");
  const bool says_leaf = std::regex_search(words, leaf);
  if (says_leaf == std::regex_search(words, wood)) return std::nullopt;
  return says_leaf ? Tissue::leaf : Tissue::wood;
}

void sort_by_looks(Model& model, Notes& notes) {
  if (std::ranges::all_of(model.surfaces, [](const Surface& surface) { return surface.undecided.indices.empty(); }))
    return;
  const float size = glm::length(bounds_of(model).size());
  for (Surface& surface : model.surfaces) {
    if (!surface.undecided.indices.empty()) sort_surface(surface, size, notes);
  }
}

}  // namespace forestlod
