#include "core/tree/grow/grow.hpp"

#include "core/image/colour.hpp"
#include "core/image/mipmaps.hpp"
#include "core/tree/grow/base_leaves.hpp"
#include "core/tree/grow/growth.hpp"
#include "core/tree/grow/wood_mesh.hpp"
#include "core/tree/leaf_area.hpp"
#include "core/tree/paint/paint.hpp"

namespace forestlod {
namespace {

constexpr uint32_t leaf_material = 1;
constexpr size_t max_film_wood_triangles = 8'000'000;

std::vector<Joint> joints_of(const Skeleton& skeleton) {
  std::vector<Joint> joints;
  joints.reserve(skeleton.stems.size());
  for (const Stem& stem : skeleton.stems) {
    joints.push_back(
        {stem.points[0].position, stem.parent, stem.length_m - stem.start_m, stem.radius_at(stem.start_m)});
  }
  return joints;
}

/// Darker by up to `colour_var`, and towards yellow or blue.
Rgba8 leaf_tint(const LeafSite& site, const LeafLook& look) {
  const auto part = [&](int byte) { return static_cast<float>((site.variation >> (8 * byte)) & 255U) / 255; };
  const glm::vec3 hue(part(2), 0.3F, 1 - part(2));
  return encode_unorm({1.0F - look.colour_var * (0.6F * part(1) + 0.6F * hue - 0.18F), 1});
}

Leaf leaf_at(const LeafSite& site, const LeafLook& look, size_t base_leaves) {
  const auto base = static_cast<uint32_t>(site.variation % base_leaves);
  return {site.position, site.length_m, site.frame, base, site.stem, leaf_tint(site, look)};
}

void set_base_leaves(Prototype& tree, std::vector<Mesh> meshes, Texture texture, bool cutout) {
  tree.materials.push_back({"leaves", std::move(texture), Tissue::leaf, cutout});
  tree.base_leaves = std::move(meshes);
  for (Mesh& mesh : tree.base_leaves) mesh.material = leaf_material;
}

void add_modelled_leaves(Prototype& tree, const Skeleton& skeleton, const LeafLook& look) {
  set_base_leaves(tree, modelled_leaves(look), opaque_texture(paint_leaf(look), Wrap::clamp), /*cutout=*/false);
  tree.leaves.reserve(skeleton.leaves.size());
  for (const LeafSite& site : skeleton.leaves) tree.leaves.push_back(leaf_at(site, look, tree.base_leaves.size()));
}

float modelled_area_m2(const Skeleton& skeleton, const LeafLook& look) {
  double squared_lengths = 0;
  for (const LeafSite& site : skeleton.leaves) squared_lengths += site.length_m * site.length_m;
  const std::vector<Mesh> meshes = modelled_leaves(look);
  float unit_area = 0;
  for (const Mesh& mesh : meshes) unit_area += opaque_area(mesh, {});
  return static_cast<float>(squared_lengths) * unit_area / static_cast<float>(meshes.size());
}

/// Lays a card along the twig of the leaf that it was chosen by, facing as that leaf does.
void lay_along_twig(Leaf& card, const LeafSite& site, const Stem& twig) {
  const float last_foot_m = twig.length_m - 0.85F * card.scale;
  const float foot_m = std::max(std::min(site.offset_m - card.scale / 2, last_foot_m), twig.start_m);
  const StemPoint foot = twig.point_at(foot_m);
  const glm::vec3 along =
      normalize_or(twig.point_at(foot_m + card.scale).position - foot.position, foot.frame * z_axis);
  // Some of the leaf's own heading parts the cards that share a twig.
  const glm::vec3 heading = glm::normalize(along + site.frame * z_axis * 0.35F);
  const glm::vec3 across = normalize_or(glm::cross(site.frame * y_axis, heading), basis_around(heading)[0]);
  card.position = foot.position;
  card.rotation = glm::quat_cast(glm::mat3(across, glm::cross(heading, across), heading));
}

/// Evenly chosen leaves become cards, sized so that the crown keeps its leaf area.
void add_cards(Prototype& tree, const Skeleton& skeleton, const Species& species, size_t max_triangles) {
  Texture texture = cutout_texture(paint_card(species.leaf, species.bark, species.mesh.card_leaves), Wrap::clamp);
  set_base_leaves(tree, card_leaves(), std::move(texture), /*cutout=*/true);
  const size_t count = std::min(skeleton.leaves.size(), max_triangles / tree.base_leaves[0].triangles());
  const float area_m2 = modelled_area_m2(skeleton, species.leaf) * species.mesh.card_area_scale;
  // The floor keeps a card that is nearly empty from growing without bound.
  const float unit_area = std::max(opaque_area(tree.base_leaves[0], tree.materials[leaf_material]), 0.02F);
  const float size_m = std::sqrt(area_m2 / (unit_area * static_cast<float>(count)));
  for (size_t index = 0; index < count; ++index) {
    const LeafSite& site = skeleton.leaves[(2 * index + 1) * skeleton.leaves.size() / (2 * count)];
    Leaf& card = tree.leaves.emplace_back(leaf_at(site, species.leaf, tree.base_leaves.size()));
    card.scale = size_m;
    lay_along_twig(card, site, skeleton.stems[site.stem]);
  }
}

}  // namespace

Prototype grow_tree(const Species& species, Grade grade, uint64_t seed) {
  const Skeleton skeleton = grow_skeleton(species, seed);
  Prototype tree{.name = species.name,
                 .joints = joints_of(skeleton),
                 .translucency = species.leaf.translucency,
                 .stems = skeleton.stems_per_level()};

  const auto game_triangles = static_cast<size_t>(species.mesh.game_triangles);
  const float wood_share = skeleton.leaves.empty() ? 1 : species.mesh.game_wood_share;
  const size_t wood_triangles = grade == Grade::film
                                    ? max_film_wood_triangles
                                    : static_cast<size_t>(static_cast<float>(game_triangles) * wood_share);
  tree.materials.push_back({"bark", opaque_texture(paint_bark(species.bark), Wrap::repeat)});
  tree.wood.push_back(
      mesh_wood(skeleton, plan_tubes(skeleton, species.mesh.min_radius_m, wood_triangles), species.bark));

  if (skeleton.leaves.empty()) return tree;
  if (grade == Grade::film) {
    add_modelled_leaves(tree, skeleton, species.leaf);
  } else {
    add_cards(tree, skeleton, species, game_triangles - count_triangles(tree.wood));
  }
  return tree;
}

}  // namespace forestlod
