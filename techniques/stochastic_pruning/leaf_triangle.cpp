#include "techniques/stochastic_pruning/leaf_triangle.hpp"

#include <algorithm>

#include "core/bake/canvas.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/image/colour.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/pieces.hpp"
#include "core/tree/leaf_area.hpp"

namespace forestlod::stochastic_pruning {
namespace {

/// What all copies of a base leaf share, in its own space.
struct BaseLook {
  glm::vec3 centre{0};
  glm::vec3 long_axis{0, 0, 1};
  /// Length over width.
  float aspect = 1;
  float area = 0;
  float size = 0;
  glm::vec3 albedo{0};
  /// The area of its faces so far, at each one.
  std::vector<float> face_areas;
};

/// Sets the colour and the centre to those of what shows, and returns the area of a flat leaf that would show as much.
float photograph(const Prototype& prototype, uint32_t base, BaseLook& look) {
  constexpr int frame_px = 16;
  constexpr float phi = std::numbers::phi_v<float>;
  // The axes of an icosahedron.
  constexpr std::array<glm::vec3, 6> directions{
      {{0, 1, phi}, {0, -1, phi}, {1, phi, 0}, {-1, phi, 0}, {phi, 0, 1}, {phi, 0, -1}}};
  Box box;
  for (const Vertex& vertex : prototype.base_leaves[base].vertices) box.add(vertex.position);
  const float radius = std::max(glm::length(box.size()) / 2, 1e-6F);
  BakedTexel sum;
  glm::vec3 moment(0);
  for (const glm::vec3 direction : directions) {
    const glm::mat3 axes = basis_around(glm::normalize(direction));
    const Quad frame{box.centre(), axes[0] * radius, axes[1] * radius};
    Canvas canvas(prototype, frame, glm::ivec2(frame_px));
    canvas.draw(Leaf{.base = base});
    const Image<BakedTexel> texels = canvas.resolve();
    for (int index = 0; const BakedTexel& texel : texels.pixels) {
      const glm::ivec2 at(index % frame_px, index / frame_px);
      sum.add(texel, 1);
      moment +=
          frame.point((glm::vec2(at) + 0.5F) * (2.0F / frame_px) - 1.0F) * texel.opacity + axes[2] * texel.depth_m;
      ++index;
    }
  }
  const Material& material = prototype.materials[prototype.base_leaves[base].material];
  look.centre = sum.opacity > 0 ? moment / sum.opacity : box.centre();
  look.albedo =
      sum.opacity > 0 ? sum.albedo / sum.opacity : glm::vec3(decode_srgb(material.albedo.mips.back().at(0, 0)));
  const float texel_edge = 2 * radius / frame_px;
  // Over all directions, a flat surface shows half its area.
  return 2 * sum.opacity * texel_edge * texel_edge / directions.size();
}

BaseLook look_of(const Prototype& prototype, uint32_t base) {
  const Mesh& mesh = prototype.base_leaves[base];
  BaseLook look{.area = opaque_area(mesh, prototype.materials[mesh.material])};
  // A leaf that is modelled with two faces, or as a solid clump, shows only one of its layers.
  if (const float shown = photograph(prototype, base, look); shown > 0 && shown < 0.65F * look.area) look.area = shown;

  Quad quad = shape_of(mesh).quad;
  if (glm::length(quad.tangent) < glm::length(quad.binormal)) std::swap(quad.tangent, quad.binormal);
  look.long_axis = glm::normalize(quad.tangent);
  // A longer triangle would stick far out of the crown once it is enlarged.
  look.aspect = std::min(glm::length(quad.tangent) / glm::length(quad.binormal), 2.0F);
  look.size = std::max(std::sqrt(look.area), 2 * glm::length(quad.tangent) / 3);
  float so_far = 0;
  for (uint32_t face = 0; face < mesh.triangles(); ++face) {
    look.face_areas.push_back(so_far += glm::length(area_normal(mesh, face)));
  }
  return look;
}

LeafTriangle triangle_of(const Leaf& leaf, const Mesh& mesh, const BaseLook& look, float random) {
  const auto face = static_cast<uint32_t>(std::ranges::lower_bound(look.face_areas, random * look.face_areas.back()) -
                                          look.face_areas.begin());
  const glm::vec3 plane = normalize_or(area_normal(mesh, face), {0, 1, 0});
  const glm::vec3 square_to_axis = glm::cross(plane, look.long_axis);
  const glm::vec3 across =
      glm::length(square_to_axis) > 0.01F ? glm::normalize(square_to_axis) : basis_around(plane)[0];
  glm::vec3 normal(0);
  for (size_t corner = 0; corner < 3; ++corner) normal += corner_of(mesh, face, corner).normal;
  const float width_m = leaf.scale * std::sqrt(look.area / glsl::unit_triangle_area / look.aspect);
  constexpr float least_size_m = 1e-4F;
  return {.centre = leaf.place(look.centre),
          .along = leaf.rotation * glm::cross(across, plane) * (width_m * look.aspect),
          .across = leaf.rotation * across * width_m,
          .normal = leaf.rotation * normalize_or(normal, plane),
          .albedo = look.albedo * glm::vec3(leaf.colour) / 255.0F,
          .size_m = std::max(look.size * leaf.scale, least_size_m)};
}

glm::vec3 centre_of(std::span<const LeafTriangle> triangles) {
  glm::dvec3 sum(0);
  for (const LeafTriangle& triangle : triangles) sum += triangle.centre;
  return sum / static_cast<double>(triangles.size());
}

/// Some leaves, and the one of them that outlasts the others. The albedo is a sum weighted by area.
struct Group {
  LeafTriangle* survivor;
  float weight;
  glm::vec3 albedo;
};

void retire(const Group& own, glm::vec3 neighbourhood, float rank) {
  own.survivor->rank = rank;
  own.survivor->mean_albedo = own.albedo / own.weight;
  own.survivor->to_neighbours = neighbourhood - own.survivor->centre;
}

/// Halves the group across its longest side. One half's survivor goes at the fraction where the whole needs only one.
Group play_off(std::span<LeafTriangle> triangles, Random random) {
  if (triangles.size() == 1) {
    LeafTriangle& one = triangles.front();
    const float weight = std::max(one.area_m2(), 1e-12F);
    return {&one, weight, one.albedo * weight};
  }
  Box box;
  for (const LeafTriangle& triangle : triangles) box.add(triangle.centre);
  const glm::vec3 size = box.size();
  const int axis = size.x > std::max(size.y, size.z) ? 0 : 1 + static_cast<int>(size.z > size.y);
  const size_t half = triangles.size() / 2;
  std::ranges::nth_element(
      triangles, triangles.begin() + static_cast<std::ptrdiff_t>(half), {},
      [&](const LeafTriangle& triangle) { return std::pair(triangle.centre[axis], triangle.leaf); });
  Group winner = play_off(triangles.first(half), random.stream(0));
  Group loser = play_off(triangles.subspan(half), random.stream(1));
  if (random.below(static_cast<uint32_t>(triangles.size())) >= half) std::swap(winner, loser);
  const Group whole{winner.survivor, winner.weight + loser.weight, winner.albedo + loser.albedo};
  retire(loser, centre_of(triangles), (1 + random.unit()) / static_cast<float>(triangles.size()));
  return whole;
}

}  // namespace

Prototype foliage_of(const Prototype& prototype) {
  // A shoot of needles has fewer, and is better pruned whole.
  constexpr size_t most_triangles_whole = 128;
  Prototype foliage{.materials = prototype.materials};
  std::vector<uint32_t> first_pieces{0};
  for (const Mesh& base : prototype.base_leaves) {
    const Groups pieces = base.triangles() > most_triangles_whole ? find_pieces(base) : Groups();
    if (pieces.size() <= 1) foliage.base_leaves.push_back(base);
    for (size_t piece = 0; pieces.size() > 1 && piece < pieces.size(); ++piece) {
      Mesh& mesh = foliage.base_leaves.emplace_back(Mesh{.material = base.material});
      append_triangles(base, pieces[piece], mesh);
      finish_mesh(mesh);
    }
    first_pieces.push_back(static_cast<uint32_t>(foliage.base_leaves.size()));
  }
  for (const Leaf& leaf : prototype.leaves) {
    for (uint32_t base = first_pieces[leaf.base]; base < first_pieces[leaf.base + 1]; ++base) {
      foliage.leaves.emplace_back(leaf).base = base;
    }
  }
  return foliage;
}

std::vector<LeafTriangle> leaf_triangles(const Prototype& prototype) {
  std::vector<BaseLook> looks(prototype.base_leaves.size());
  parallel_for(looks.size(), [&](size_t base) { looks[base] = look_of(prototype, static_cast<uint32_t>(base)); });
  std::vector<LeafTriangle> triangles;
  triangles.reserve(prototype.leaves.size());
  Random random(1);
  for (uint32_t index = 0; const Leaf& leaf : prototype.leaves) {
    triangles.push_back(triangle_of(leaf, prototype.base_leaves[leaf.base], looks[leaf.base], random.unit()));
    triangles.back().leaf = index++;
  }
  return triangles;
}

void rank_leaves(std::span<LeafTriangle> triangles) {
  if (triangles.empty()) return;
  retire(play_off(triangles, Random(2)), centre_of(triangles), 0);
  // Halves of unequal counts leave the ranks a little uneven.
  std::ranges::sort(triangles, {}, [](const LeafTriangle& one) { return std::pair(one.rank, one.leaf); });
  for (float place = 0.5F; LeafTriangle& triangle : triangles)
    triangle.rank = place++ / static_cast<float>(triangles.size());
}

}  // namespace forestlod::stochastic_pruning
