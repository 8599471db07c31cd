#include "core/tree/grow/base_leaves.hpp"

#include <array>

#include "core/tree/paint/leaf_outline.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

struct Curl {
  /// Raises both edges.
  float fold = 0;
  /// Lowers the tip.
  float arch = 0;
  float twist = 0;
};

constexpr std::array<Curl, 4> curls{
    {{0.7F, 0.3F, 0.2F}, {0.3F, 0.6F, -0.7F}, {-0.5F, 0.4F, 0.5F}, {1.0F, -0.2F, -0.3F}}};

/// Each vertex takes the area-weighted normal of its triangles.
void set_normals(Mesh& mesh) {
  for (Vertex& vertex : mesh.vertices) vertex.normal = glm::vec3(0);
  for (size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto corner = [&](size_t which) -> Vertex& { return mesh.vertices[mesh.indices[first + which]]; };
    const glm::vec3 normal =
        glm::cross(corner(1).position - corner(0).position, corner(2).position - corner(0).position);
    for (size_t which = 0; which < 3; ++which) corner(which).normal += normal;
  }
  for (Vertex& vertex : mesh.vertices) vertex.normal = normalize_or(vertex.normal, {0, 1, 0});
}

void add_triangle(Mesh& mesh, const std::array<Vertex, 3>& corners) {
  for (const Vertex& corner : corners) {
    mesh.indices.push_back(static_cast<uint32_t>(mesh.vertices.size()));
    mesh.vertices.push_back(corner);
  }
}

/// A fan of triangles from a point on the midrib to the outline.
Mesh blade(const LeafLook& look, const Curl& curl) {
  const LeafOutline outline = leaf_outline(look.style);
  const float stalk = outline.points.front().y;
  const auto vertex_at = [&](glm::vec2 flat) {
    const float x = flat.x * look.width_scale;
    const float along = flat.y - stalk;
    const float lift = curl.fold * std::abs(x) - curl.arch * along * along + curl.twist * x * along;
    return Vertex{.position = {x, look.curl * lift, flat.y}, .uv = uv_of(flat)};
  };
  Mesh mesh;
  mesh.vertices.push_back(vertex_at(outline.hub));
  const auto count = static_cast<uint32_t>(outline.points.size());
  for (uint32_t index = 0; index < count; ++index) {
    mesh.vertices.push_back(vertex_at(outline.points[index]));
    mesh.indices.insert(mesh.indices.end(), {0, 1 + (index + 1) % count, 1 + index});
  }
  if (stalk > 0) {
    const auto on_stalk = [&](float x, float z) { return Vertex{.position = {x, 0, z}, .uv = uv_of({0, z})}; };
    add_triangle(mesh, {on_stalk(-stalk_width / 2, 0), on_stalk(0, stalk + 0.03F), on_stalk(stalk_width / 2, 0)});
  }
  return mesh;
}

/// A bottle brush: one thin triangle a needle, spiralling up the shoot and closing towards its tip.
Mesh needle_bunch(const LeafLook& look, const Curl& curl) {
  Mesh mesh;
  for (int needle = 0; needle < needles_in_bunch; ++needle) {
    const float along = static_cast<float>(needle) / (needles_in_bunch - 1);
    const glm::vec2 around = portable::cos_sin(static_cast<float>(needle) * (137.5F + 4 * curl.twist));
    const float scatter_deg = 14 * portable::cos_sin(static_cast<float>(needle) * 83).y;
    const glm::vec2 lean = portable::cos_sin(62 - 34 * along + scatter_deg + 16 * look.curl * curl.fold);
    const glm::vec3 foot(0, 0, along * (1 - needle_length));
    const glm::vec3 across = glm::vec3(-around.y, around.x, 0) * (needle_width * look.width_scale / 2);
    const glm::vec3 tip = foot + glm::vec3(around * lean.y, lean.x) * needle_length;
    add_triangle(mesh, {{{.position = foot + across, .uv = uv_of({0.25F, 0})},
                         {.position = foot - across, .uv = uv_of({-0.25F, 0})},
                         {.position = tip, .uv = uv_of({0, 1})}}});
  }
  return mesh;
}

}  // namespace

std::vector<Mesh> modelled_leaves(const LeafLook& look) {
  std::vector<Mesh> meshes;
  for (const Curl& curl : curls) {
    meshes.push_back(look.style == LeafStyle::needles ? needle_bunch(look, curl) : blade(look, curl));
    set_normals(meshes.back());
  }
  return meshes;
}

std::vector<Mesh> card_leaves() {
  std::vector<Mesh> meshes;
  for (const float mirror : {1.0F, -1.0F}) {
    Mesh& mesh = meshes.emplace_back(Mesh{.indices = {0, 2, 1, 0, 3, 2}});
    for (const glm::vec2 corner : {glm::vec2(-0.5F, 0), {0.5F, 0}, {0.5F, 1}, {-0.5F, 1}}) {
      mesh.vertices.push_back({.position = {corner.x, 0, corner.y}, .uv = uv_of({mirror * corner.x, corner.y})});
    }
  }
  return meshes;
}

}  // namespace forestlod
