#include "core/tree/import/placement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/pieces.hpp"
#include "core/tree/import/up_axis.hpp"

namespace forestlod {
namespace {

constexpr float tallest_tree_m = 120;
/// Few trees are taller, and many bushes are this tall in centimetres.
constexpr float tallest_usual_m = 40;
/// Exporters declare centimetres by default, so a declared unit that makes a tree shorter than this is not believed.
constexpr float shortest_declared_m = 0.4F;

void change_vertices(Model& model, const auto& change) {
  for (Surface& surface : model.surfaces) {
    for (Mesh* mesh : surface.meshes()) {
      for_each_range(mesh->vertices.size(), [&](size_t first, size_t end) {
        for (size_t i = first; i < end; ++i) change(mesh->vertices[i]);
      });
    }
  }
}

void turn(Model& model, const glm::mat3& rotation) {
  change_vertices(model, [&](Vertex& vertex) {
    vertex.position = rotation * vertex.position;
    vertex.normal = rotation * vertex.normal;
  });
}

void move_and_scale(Model& model, glm::vec3 foot, float scale) {
  change_vertices(model, [&](Vertex& vertex) { vertex.position = (vertex.position - foot) * scale; });
}

/// assimp reads coordinates as floats, whose steps grow with their size.
void check_precision(const Box& box, std::string_view source, Notes& notes) {
  const float step = glm::length(glm::max(-box.low, box.high)) * std::numeric_limits<float>::epsilon();
  const float size = glm::length(box.size());
  if (size == 0 || step < 1e-4F * size) return;
  const std::string problem = fmt::format(
      "it lies so far from the origin that its vertices are rounded to {:.2g} units; export it at the origin", step);
  if (step > 0.01F * size) throw InputError(fmt::format("{}: {}", source, problem));
  notes.push_back(problem);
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
  const float declared_height_m = height * declared_unit_m.value_or(0);
  const bool is_believed = declared_height_m >= shortest_declared_m && declared_height_m <= tallest_tree_m;
  const std::string overruled = declared_unit_m && !is_believed
                                    ? fmt::format(", not the {:.3g} m that its declared unit gives", declared_height_m)
                                    : "";
  const auto read_as = [&](float unit_m, std::string_view unit) {
    if (unit_m == 1 && overruled.empty() && height >= shortest_declared_m && height <= tallest_usual_m) return unit_m;
    notes.push_back(fmt::format("{:.6g} units tall, read as {}: {:.3g} m{}; --height or height_m overrides this",
                                height, unit, height * unit_m, declared_unit_m == unit_m ? "" : overruled));
    return unit_m;
  };
  if (declared_unit_m && is_believed)
    return read_as(*declared_unit_m, *declared_unit_m == 0.01F ? "centimetres" : "the unit that it declares");
  if (height <= tallest_tree_m) return read_as(1, "metres");
  if (height <= tallest_tree_m * 100) return read_as(0.01F, "centimetres");
  if (height <= tallest_tree_m * 1000) return read_as(0.001F, "millimetres");
  throw InputError(fmt::format(
      "{}: {:.6g} units is too tall even for millimetres; give its height with --height or height_m", source, height));
}

}  // namespace

Box bounds_of(const Model& model) {
  Box box;
  for (const Surface& surface : model.surfaces) {
    for (const Mesh* mesh : {&surface.wood, &surface.leaves, &surface.undecided}) {
      for (const Vertex& vertex : mesh->vertices) box.add(vertex.position);
    }
  }
  return box;
}

ModelPlacement place_in_tree_space(Model& model, std::optional<float> height_m, std::string_view source, Notes& notes) {
  ModelPlacement placed{.origin = model.origin};
  Box box = bounds_of(model);
  check_precision(box, source, notes);
  if (const std::optional<UpAxis> up = find_other_up_axis(model, box)) {
    turn(model, placed.turn = up->y_up_from_model);
    box = bounds_of(model);
    notes.push_back(fmt::format("it stands along {}, and is turned upright", up->name));
  }
  placed.foot = find_foot(model, box);
  const float height = box.high.y - placed.foot.y;
  if (height <= 1e-5F * glm::length(box.size())) {
    throw InputError(fmt::format("{}: the model has no height; export it with Y up", source));
  }
  placed.scale = height_m ? *height_m / height : guess_unit_m(height, model.declared_unit_m, source, notes);
  move_and_scale(model, placed.foot, placed.scale);
  placed.box = {(box.low - placed.foot) * placed.scale, (box.high - placed.foot) * placed.scale};
  return placed;
}

void place_like(const ModelPlacement& finest, Model& level, std::string_view source, Notes& notes) {
  const float ratio = glm::length(bounds_of(level).size()) * finest.scale / glm::length(finest.box.size());
  if (ratio < 0.4F || ratio > 2.5F) {
    notes.push_back(fmt::format("it is {:.3g} times the size of the finest level, and is given its height", ratio));
    place_in_tree_space(level, finest.box.high.y, source, notes);
    return;
  }
  turn(level, finest.turn);
  move_and_scale(level, finest.foot + finest.turn * glm::vec3(finest.origin - level.origin), finest.scale);
  const Box box = bounds_of(level);
  const glm::vec3 apart = (box.centre() - finest.box.centre()) / glm::max(box.size(), finest.box.size());
  if (std::max({std::abs(apart.x), std::abs(apart.y), std::abs(apart.z)}) <= 0.5F) return;
  notes.emplace_back("it stands apart from the finest level, and is moved to the same foot");
  move_and_scale(level, find_foot(level, box), 1);
}

}  // namespace forestlod
