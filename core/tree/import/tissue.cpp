#include "core/tree/import/tissue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <unordered_map>
#include <utility>

#include "core/base/text.hpp"
#include "core/image/mipmaps.hpp"
#include "core/image/sampling.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/pieces.hpp"

namespace forestlod {
namespace {

/// Fewer flat or green pieces than this are end caps, a ground plate or a label.
constexpr int fewest_leaves = 8;

/// Means over a piece's area.
struct Looks {
  Box box;
  /// Of the normal times itself.
  glm::mat3 normal_moments{0};
  glm::vec3 colour{0};
  float hole_share = 0;
};

Looks look_at(const Mesh& mesh, std::span<const uint32_t> triangles, const SourceMaterial& material) {
  static constexpr std::array<glm::vec3, 4> probes{
      {{0.8F, 0.1F, 0.1F}, {0.1F, 0.8F, 0.1F}, {0.1F, 0.1F, 0.8F}, {0.34F, 0.33F, 0.33F}}};
  Looks looks;
  float total = std::numeric_limits<float>::min();
  for (const uint32_t triangle : triangles) {
    const glm::vec3 normal = area_normal(mesh, triangle);
    const float area = glm::length(normal);
    if (area == 0) continue;
    total += area;
    looks.normal_moments += glm::outerProduct(normal, normal / area);
    glm::mat3x2 uvs;
    for (size_t corner = 0; corner < 3; ++corner) {
      looks.box.add(corner_of(mesh, triangle, corner).position);
      uvs[static_cast<int>(corner)] = corner_of(mesh, triangle, corner).uv;
    }
    const glm::vec3 tint = glm::vec3(decode_unorm(corner_of(mesh, triangle, 0).colour)) * material.factor;
    for (const glm::vec3 probe : probes) {
      const glm::vec4 texel = sample_bilinear(material.image, material.wrap, uvs * probe, decode_srgb);
      looks.colour += glm::vec3(texel) * tint * (area / probes.size());
      if (texel.a < alpha_cutoff) looks.hole_share += area / probes.size();
    }
  }
  return {looks.box, looks.normal_moments / total, looks.colour / total, looks.hole_share / total};
}

/// 1 for a plane, seen from one side or both; 1/2 for a tube; 1/3 for a ball.
float flatness(const Looks& looks) {
  float sum = 0;
  for (int i = 0; i < 3; ++i) sum += glm::dot(looks.normal_moments[i], looks.normal_moments[i]);
  return sum;
}

bool is_cut_out(const Looks& looks) { return looks.hole_share > 0.05F; }

bool is_leaf_like(const Looks& looks, float tree_size) {
  const float size = glm::length(looks.box.size()) / tree_size;
  const bool green = looks.colour.g > 1.15F * std::max(looks.colour.r, looks.colour.b);
  return is_cut_out(looks) || (flatness(looks) > 0.6F && size < 0.6F) || (green && size < 0.08F);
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

void sort_by_looks(Surface& surface, float tree_size, Notes& notes) {
  const Mesh mesh = std::exchange(surface.undecided, {});
  const Groups pieces = find_pieces(mesh);
  // Pieces of one kind are copies of one thing, some more bent than others, so they go by their majority.
  const std::vector<uint64_t> kinds = kinds_of(mesh, pieces);
  std::unordered_map<uint64_t, int> votes;
  bool any_cut_out = false;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const Looks looks = look_at(mesh, pieces[i], surface.material);
    votes[kinds[i]] += !looks.box.empty() && is_leaf_like(looks, tree_size) ? 1 : -1;
    any_cut_out = any_cut_out || is_cut_out(looks);
  }
  const auto is_leaf = [&](uint64_t kind) { return votes[kind] > 0; };
  const auto count = std::ranges::count_if(kinds, is_leaf);
  const bool has_leaves = count >= (any_cut_out ? 1 : fewest_leaves);
  for (size_t i = 0; i < pieces.size(); ++i) {
    append_triangles(mesh, pieces[i], has_leaves && is_leaf(kinds[i]) ? surface.leaves : surface.wood);
  }
  if (has_leaves) {
    notes.push_back(fmt::format("material \"{}\": {} of its {} pieces are taken for leaves by shape and texture",
                                surface.material.name, count, pieces.size()));
  }
}

}  // namespace forestlod
