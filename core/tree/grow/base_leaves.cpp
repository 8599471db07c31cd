#include "core/tree/grow/base_leaves.hpp"

#include "core/tree/paint/leaf_model.hpp"
#include "core/tree/paint/leaf_outline.hpp"
#include "core/tree/paint/paint.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

using portable::turn;

/// Adds a flat card of `cells` quads, turned about its foot.
void add_card(Mesh& mesh, float width, glm::uvec2 cells, glm::quat rotation = {1, 0, 0, 0}) {
  for (uint32_t row = 0; row <= cells.y; ++row) {
    for (uint32_t column = 0; column <= cells.x; ++column) {
      const glm::vec2 point = glm::vec2(column, row) / glm::vec2(cells) - glm::vec2(0.5F, 0);
      const auto last = static_cast<uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back({.position = rotation * glm::vec3(point.x * width, 0, point.y), .uv = uv_of(point)});
      if (row == 0 || column == 0) continue;
      const uint32_t first = last - cells.x - 2;
      mesh.indices.insert(mesh.indices.end(), {first, last, first + 1, first, last - 1, last});
    }
  }
}

Mesh card_mesh(CardForm form, float width) {
  Mesh mesh;
  switch (form) {
    case CardForm::card:
      add_card(mesh, width, {1, 1});
      break;
    case CardForm::crossed:
      for (const float roll_deg : {0.0F, 90.0F}) add_card(mesh, width, {1, 1}, turn({0, 0, 1}, roll_deg));
      break;
    case CardForm::cluster:
      for (const float roll_deg : {0.0F, 120.0F, 240.0F}) {
        add_card(mesh, width, {1, 1}, turn({0, 0, 1}, roll_deg) * turn({1, 0, 0}, 28));
      }
      break;
    case CardForm::spray:
      add_card(mesh, width, {2, 1});
      // Both halves hang from the midrib.
      for (Vertex& vertex : mesh.vertices) {
        const glm::vec2 hang = portable::cos_sin(28);
        vertex.position = {vertex.position.x * hang.x, -std::abs(vertex.position.x) * hang.y, vertex.position.z};
      }
      break;
  }
  set_smooth_normals(mesh);
  return mesh;
}

}  // namespace

std::vector<Mesh> modelled_leaves(const LeafLook& look) {
  std::vector<Mesh> meshes(leaf_variants);
  for (size_t variant = 0; variant < meshes.size(); ++variant)
    meshes[variant] = leaf_model(look, variant, Corners::sharp);
  return meshes;
}

std::vector<Mesh> card_leaves(const LeafLook& look, CardForm form) {
  if (look.style == LeafStyle::frond) {
    std::vector<Mesh> meshes(leaf_variants);
    for (size_t variant = 0; variant < meshes.size(); ++variant) {
      add_card(meshes[variant], card_width(look), {4, 6});
      curl_like_leaf(meshes[variant], look, variant);
    }
    return meshes;
  }
  std::vector<Mesh> meshes(2, card_mesh(form, card_width(look)));
  for (Vertex& vertex : meshes[1].vertices) vertex.uv.x = 1 - vertex.uv.x;
  return meshes;
}

}  // namespace forestlod
