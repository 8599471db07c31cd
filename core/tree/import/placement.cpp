#include "core/tree/import/placement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/pieces.hpp"

namespace forestlod {
namespace {

constexpr float tallest_tree_m = 120;
/// Exporters declare centimetres by default, so a declared unit that makes a tree shorter than this is not believed.
constexpr float shortest_declared_m = 0.4F;

void for_each_vertex(Model& model, const auto& visit) {
  for (Surface& surface : model.surfaces) {
    for (Mesh* mesh : surface.meshes()) {
      for (Vertex& vertex : mesh->vertices) visit(vertex);
    }
  }
}

/// An OBJ names no up axis. A tree stands on the plane through the origin, and spreads to both sides along the others.
bool stands_along_z(const Box& box) {
  const glm::vec3 below = -box.low / box.size();
  return std::abs(below.z) < 0.05F && below.y > 0.25F && below.y < 0.75F && box.size().z > 0.5F * box.size().y;
}

/// The wood's triangles that have a corner at or under `height`.
Mesh wood_reaching(const Model& model, float height) {
  Mesh low;
  for (const Surface& surface : model.surfaces) {
    for (uint32_t triangle = 0; triangle < surface.wood.triangles(); ++triangle) {
      const auto y = [&](size_t corner) { return corner_of(surface.wood, triangle, corner).position.y; };
      if (std::min({y(0), y(1), y(2)}) <= height) append_triangles(surface.wood, {&triangle, 1}, low);
    }
  }
  return low;
}

/// A drooping branch may come as low as the trunk, but is thinner.
Mesh largest_piece(const Mesh& mesh) {
  const Groups pieces = find_pieces(mesh);
  std::vector<float> areas(pieces.size());
  for (size_t i = 0; i < pieces.size(); ++i) {
    for (const uint32_t triangle : pieces[i]) areas[i] += glm::length(area_normal(mesh, triangle));
  }
  Mesh piece;
  append_triangles(mesh, pieces[static_cast<size_t>(std::ranges::max_element(areas) - areas.begin())], piece);
  return piece;
}

/// The middle of the trunk's lowest ring; of the whole model's underside where no wood comes near the ground.
glm::vec3 find_foot(const Model& model, const Box& whole) {
  const Mesh low_wood = wood_reaching(model, whole.low.y + 0.1F * whole.size().y);
  if (low_wood.vertices.empty()) return {whole.centre().x, whole.low.y, whole.centre().z};
  const Mesh trunk = largest_piece(low_wood);
  const float ground =
      std::ranges::min(trunk.vertices, {}, [](const Vertex& vertex) { return vertex.position.y; }).position.y;
  Box ring;
  for (const Vertex& vertex : trunk.vertices) {
    if (vertex.position.y <= ground + 0.02F * whole.size().y) ring.add(vertex.position);
  }
  return {ring.centre().x, ground, ring.centre().z};
}

float guess_unit_m(float height, std::optional<float> declared_unit_m, std::string_view source, Notes& notes) {
  const auto read_as = [&](float unit_m, std::string_view unit) {
    notes.push_back(fmt::format("{:.6g} units tall, read as {}: {:.3g} m; --height or height_m overrides this", height,
                                unit, height * unit_m));
    return unit_m;
  };
  const float declared_height_m = height * declared_unit_m.value_or(0);
  if (declared_height_m >= shortest_declared_m && declared_height_m <= tallest_tree_m) {
    if (*declared_unit_m == 1) return 1;
    return read_as(*declared_unit_m, *declared_unit_m == 0.01F ? "centimetres" : "the unit that it declares");
  }
  if (height <= tallest_tree_m) return 1;
  if (height <= tallest_tree_m * 100) return read_as(0.01F, "centimetres");
  if (height <= tallest_tree_m * 1000) return read_as(0.001F, "millimetres");
  throw InputError(fmt::format(
      "{}: {:.6g} units is too tall even for millimetres; give its height with --height or height_m", source, height));
}

}  // namespace

Box bounds_of(Model& model) {
  Box box;
  for_each_vertex(model, [&](const Vertex& vertex) { box.add(vertex.position); });
  return box;
}

void place_in_tree_space(Model& model, std::optional<float> height_m, std::string_view source, Notes& notes) {
  Box box = bounds_of(model);
  if (stands_along_z(box)) {
    const glm::mat3 y_up_from_z_up(1, 0, 0, 0, 0, -1, 0, 1, 0);
    for_each_vertex(model, [&](Vertex& vertex) {
      vertex.position = y_up_from_z_up * vertex.position;
      vertex.normal = y_up_from_z_up * vertex.normal;
    });
    box = bounds_of(model);
    notes.emplace_back("it stands along Z, and is turned upright");
  }
  const glm::vec3 foot = find_foot(model, box);
  const float height = box.high.y - foot.y;
  if (height <= 1e-5F * glm::length(box.size())) {
    throw InputError(fmt::format("{}: the model has no height; export it with Y up", source));
  }
  const float scale = height_m ? *height_m / height : guess_unit_m(height, model.declared_unit_m, source, notes);
  for_each_vertex(model, [&](Vertex& vertex) { vertex.position = (vertex.position - foot) * scale; });
}

}  // namespace forestlod
