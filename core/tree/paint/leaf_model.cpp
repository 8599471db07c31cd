#include "core/tree/paint/leaf_model.hpp"

#include <array>

#include "core/tree/curl_variants.hpp"
#include "core/tree/paint/leaf_outline.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

using portable::cos_sin;

/// Slopes at a `curl` of 1.
struct Curl {
  /// Raises both edges.
  float fold = 0;
  /// Lowers the tip.
  float arch = 0;
  float twist = 0;
};

using Curls = std::array<Curl, leaf_variants>;
constexpr Curls blade_curls{{{0.7F, 0.3F, 0.2F}, {0.3F, 0.6F, -0.7F}, {-0.5F, 0.4F, 0.5F}, {1.0F, -0.2F, -0.3F}}};
constexpr Curls frond_curls{{{0.15F, 0.7F, 0.4F}, {-0.1F, 0.9F, -0.6F}, {-0.3F, 0.8F, 0.7F}, {0.25F, 0.6F, -0.3F}}};
constexpr Curls brush_curls{{{0, 0.3F, 0.9F}, {0, 0.6F, -1.5F}, {0, -0.4F, 2.0F}, {0, -0.2F, -0.6F}}};

/// From -1 to 1, with no pattern that the eye finds in a few dozen steps.
float scatter(int step) { return cos_sin(static_cast<float>(step * step * 37 + step * 83)).y; }

float angle_of(float slope) { return glm::radians(portable::atan2_deg(slope, 1)); }

glm::vec3 flat(glm::vec2 point) { return {point.x, 0, point.y}; }

/// Clockwise from straight along the leaf.
glm::vec2 heading_at(float angle_deg) {
  const glm::vec2 turn = cos_sin(angle_deg);
  return {turn.y, turn.x};
}

/// One thin triangle. It shows the texture's midrib from `along.x` to `along.y`.
void add_sliver(Mesh& mesh, glm::vec3 foot, glm::vec3 tip, glm::vec3 half_width, glm::vec2 along, float uv_reach) {
  const auto first = static_cast<uint32_t>(mesh.vertices.size());
  mesh.vertices.push_back({.position = foot + half_width, .uv = uv_of({uv_reach, along.x})});
  mesh.vertices.push_back({.position = foot - half_width, .uv = uv_of({-uv_reach, along.x})});
  mesh.vertices.push_back({.position = tip, .uv = uv_of({0, along.y})});
  mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2});
}

void add_stalk(Mesh& mesh, glm::vec2 foot, glm::vec2 tip, float width) {
  const glm::vec2 heading = glm::normalize(tip - foot);
  add_sliver(mesh, flat(foot), flat(tip), flat({heading.y, -heading.x}) * (width / 2), {0, 0.3F}, 0.004F);
}

void add_needle(Mesh& mesh, glm::vec3 foot, glm::vec3 tip, glm::vec3 half_width) {
  add_sliver(mesh, foot, tip, half_width, {0, 1}, 0.25F);
}

/// Where a blade lies in its leaf.
struct BladePlace {
  glm::vec2 foot{0};
  glm::vec2 heading{0, 1};
  float length = 1;
  float width_scale = 1;
  /// Its right edge's rise over its run.
  float roll = 0;
};

/// A fan of triangles from a point on the midrib to the outline.
void add_blade(Mesh& mesh, const LeafOutline& outline, const BladePlace& place) {
  const glm::vec3 across = glm::vec3(place.heading.y, place.roll, -place.heading.x) * place.width_scale;
  const auto add_vertex = [&](glm::vec2 point) {
    const glm::vec3 position = flat(place.foot) + (across * point.x + flat(place.heading) * point.y) * place.length;
    mesh.vertices.push_back({.position = position, .uv = uv_of(point)});
  };
  const auto hub = static_cast<uint32_t>(mesh.vertices.size());
  const auto count = static_cast<uint32_t>(outline.points.size());
  add_vertex(outline.hub);
  for (uint32_t index = 0; index < count; ++index) {
    add_vertex(outline.points[index]);
    mesh.indices.insert(mesh.indices.end(), {hub, hub + 1 + (index + 1) % count, hub + 1 + index});
  }
}

Mesh simple_leaf(const LeafOutline& outline, const LeafLook& look) {
  Mesh mesh;
  add_blade(mesh, outline, {.width_scale = look.width_scale});
  if (const float stalk = outline.points.front().y; stalk > 0) add_stalk(mesh, {0, 0}, {0, stalk + 0.08F}, 0.025F);
  return mesh;
}

/// Four pairs of leaflets, and one at the tip.
Mesh pinnate_leaf(const LeafOutline& leaflet, const LeafLook& look) {
  Mesh mesh;
  add_stalk(mesh, {0, 0}, {0, 0.85F}, 0.025F);
  add_blade(mesh, leaflet, {{0, 0.68F}, {0, 1}, 0.32F, look.width_scale});
  for (int index = 0; index < 8; ++index) {
    const int pair = index / 2;
    const auto rank = static_cast<float>(pair);
    const float angle_deg = (index % 2 == 0 ? 1.0F : -1.0F) * (70 - 8 * rank) + 5 * scatter(index);
    add_blade(mesh, leaflet,
              {{0, 0.2F + 0.145F * rank},
               heading_at(angle_deg),
               pair == 0 ? 0.27F : 0.33F,
               look.width_scale,
               0.5F * look.curl * scatter(index + 9)});
  }
  return mesh;
}

/// A feather of narrow leaflets, longest below the middle, on a rib with enough pieces to arch.
Mesh frond(const LeafOutline& leaflet, const LeafLook& look) {
  constexpr uint32_t rib_pieces = 12;
  constexpr int leaflets = 84;
  Mesh mesh;
  for (uint32_t joint = 0; joint <= rib_pieces; ++joint) {
    const float along = static_cast<float>(joint) / rib_pieces;
    for (const float side : {-1.0F, 1.0F}) {
      mesh.vertices.push_back({.position = {side * (0.009F - 0.0075F * along), 0, 0.92F * along},
                               .uv = uv_of({0.004F * side, 0.3F * along})});
    }
    const uint32_t left = 2 * joint;
    if (joint > 0) mesh.indices.insert(mesh.indices.end(), {left - 2, left, left - 1, left - 1, left, left + 1});
  }
  for (int index = 0; index < leaflets; ++index) {
    const float along = static_cast<float>(index) / (leaflets - 1);
    const float angle_deg = 66 - 22 * along - 34 * along * along * along * along + 3 * scatter(index);
    const float length = 0.1F + 0.125F * cos_sin(25 + 155 * along).y;
    add_blade(mesh, leaflet,
              {{0, 0.14F + 0.76F * along},
               heading_at(index % 2 == 0 ? angle_deg : -angle_deg),
               length,
               0.55F,
               0.5F * scatter(index + 9)});
  }
  for (Vertex& vertex : mesh.vertices) vertex.position.x *= look.width_scale;
  return mesh;
}

/// A bottle brush: one thin triangle a needle, spiralling up the shoot and closing towards its tip.
Mesh needle_brush(const LeafLook& look) {
  constexpr int needles = 18;
  constexpr float length = 0.52F;
  Mesh mesh;
  for (int needle = 0; needle < needles; ++needle) {
    const float along = static_cast<float>(needle) / (needles - 1);
    const glm::vec2 around = cos_sin(static_cast<float>(needle) * 137.5F);
    const glm::vec2 lean = cos_sin(62 - 34 * along + 14 * scatter(needle) + 6 * look.curl);
    const glm::vec3 foot(0, 0, along * (1 - length));
    add_needle(mesh, foot, foot + glm::vec3(around * lean.y, lean.x) * length,
               glm::vec3(-around.y, around.x, 0) * (0.02F * look.width_scale));
  }
  return mesh;
}

/// A leading shoot and two side shoots, each a comb of needles. Curl turns the needles out of the comb's plane.
Mesh needle_spray(const LeafLook& look) {
  Mesh mesh;
  const auto add_comb = [&](float foot, float angle_deg, float length, int needles) {
    const glm::vec2 heading = heading_at(angle_deg);
    for (int needle = 0; needle < needles; ++needle) {
      const float along = (static_cast<float>(needle) + 0.5F) / static_cast<float>(needles);
      const float splay_deg = 62 - 42 * along * along * along * along;
      const glm::vec2 out = heading_at(angle_deg + (needle % 2 == 0 ? splay_deg : -splay_deg));
      const glm::vec3 from = flat(glm::vec2(0, foot) + heading * (length * along));
      const glm::vec3 direction = glm::normalize(glm::vec3(out.x, 0.8F * look.curl * scatter(needle), out.y));
      add_needle(mesh, from, from + direction * 0.13F, flat({out.y, -out.x}) * (0.025F * look.width_scale));
    }
  };
  add_comb(0, 0, 0.89F, 30);
  add_comb(0.24F, 42 + 6 * scatter(1), 0.48F, 16);
  add_comb(0.3F, -42 + 6 * scatter(2), 0.48F, 16);
  return mesh;
}

Mesh flat_leaf(const LeafLook& look, Corners corners) {
  if (look.style == LeafStyle::needles) return needle_brush(look);
  if (look.style == LeafStyle::spray) return needle_spray(look);
  const LeafOutline sharp = leaf_outline(look.style);
  const LeafOutline outline = corners == Corners::rounded ? rounded(sharp) : sharp;
  if (look.style == LeafStyle::frond) return frond(outline, look);
  return look.style == LeafStyle::pinnate ? pinnate_leaf(outline, look) : simple_leaf(outline, look);
}

const Curls& curls_of(LeafStyle style) {
  if (style == LeafStyle::needles) return brush_curls;
  return style == LeafStyle::frond ? frond_curls : blade_curls;
}

/// Across and along: what the variants lose on average by bending, so that curl does not shrink a leaf from above.
glm::vec2 stretch_for(const Curls& curls, float fold_strength, float arch_strength) {
  glm::vec2 sum(0);
  for (const Curl& curl : curls) {
    const float bend = 2 * angle_of(arch_strength * curl.arch);
    sum += glm::vec2(glm::length(glm::vec2(1, fold_strength * curl.fold)),
                     bend == 0 ? 1 : bend / cos_sin(glm::degrees(bend)).y);
  }
  return sum / float{leaf_variants};
}

}  // namespace

Mesh leaf_model(const LeafLook& look, size_t variant, Corners corners) {
  Mesh mesh = flat_leaf(look, corners);
  curl_like_leaf(mesh, look, variant);
  return mesh;
}

void curl_like_leaf(Mesh& mesh, const LeafLook& look, size_t variant) {
  const Curls& curls = curls_of(look.style);
  const float stalk = has_needles(look.style) ? 0 : leaf_outline(look.style).points.front().y;
  const float strength = has_needles(look.style) ? look.curl / 2 : look.curl;
  const float blade = 1 - stalk;
  const glm::vec2 stretch = stretch_for(curls, strength, strength * blade);
  for (Vertex& vertex : mesh.vertices) {
    const glm::vec3 at = vertex.position;
    // A frond's leaflets rise from the rib and then hang, in every variant.
    const float hang = look.style == LeafStyle::frond ? strength * (0.8F * std::abs(at.x) - 8 * at.x * at.x) : 0;
    vertex.position = {at.x * stretch.x, (at.z - stalk) * (at.z > stalk ? stretch.y : 1), at.y + hang};
  }
  set_smooth_normals(mesh);
  const Curl& curl = curls[variant];
  const float length = blade * stretch.y;
  mesh = curled_mesh(std::move(mesh),
                     {angle_of(strength * curl.fold), -2 * angle_of(strength * curl.arch * blade) / length,
                      angle_of(strength * curl.twist * blade) / length});
  // Exchanging y and z is a mirroring, so the normals that were taken in between face the other way.
  for (Vertex& vertex : mesh.vertices) {
    vertex.position = {vertex.position.x, vertex.position.z, vertex.position.y + stalk};
    vertex.normal = -glm::vec3(vertex.normal.x, vertex.normal.z, vertex.normal.y);
  }
}

void set_smooth_normals(Mesh& mesh) {
  for (Vertex& vertex : mesh.vertices) vertex.normal = glm::vec3(0);
  for (size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto corner = [&](size_t which) -> Vertex& { return mesh.vertices[mesh.indices[first + which]]; };
    const glm::vec3 normal =
        glm::cross(corner(1).position - corner(0).position, corner(2).position - corner(0).position);
    for (size_t which = 0; which < 3; ++which) corner(which).normal += normal;
  }
  for (Vertex& vertex : mesh.vertices) vertex.normal = normalize_or(vertex.normal, {0, 1, 0});
}

}  // namespace forestlod
