#include "core/tree/crown_shade.hpp"

#include <algorithm>
#include <array>

#include "core/tree/leaf_area.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

constexpr float cells_along_tree = 28;
/// A leaf on the crown's surface has the crown behind it, yet should keep its colour.
constexpr float open_sky_share = 0.8F;

/// Values at the corners of cubic cells, with an empty border around a box.
struct Grid {
  explicit Grid(const Box& box)
      : cell_m(std::max({box.size().x, box.size().y, box.size().z, 1e-3F}) / cells_along_tree),
        origin(box.low - cell_m),
        size(glm::ivec3(box.size() / cell_m) + 4),
        values(static_cast<size_t>(size.x * size.y * size.z)) {}

  int index(glm::ivec3 corner) const { return corner.x + size.x * (corner.z + size.z * corner.y); }

  /// Calls `visit(value, weight)` for the eight corners around a point, or nearest one outside the box.
  void around(glm::vec3 point, auto&& visit) {
    const glm::vec3 place = (point - origin) / cell_m;
    const glm::ivec3 low = glm::clamp(glm::ivec3(place), glm::ivec3(0), size - 2);
    const glm::vec3 high_weight = glm::clamp(place - glm::vec3(low), 0.0F, 1.0F);
    const std::array<glm::vec3, 2> weights{1.0F - high_weight, high_weight};
    for (unsigned corner = 0; corner < 8; ++corner) {
      const glm::uvec3 step(corner & 1U, (corner >> 1U) & 1U, corner >> 2U);
      visit(values[static_cast<size_t>(index(low + glm::ivec3(step)))],
            weights[step.x].x * weights[step.y].y * weights[step.z].z);
    }
  }

  float cell_m;
  glm::vec3 origin;
  glm::ivec3 size;
  std::vector<float> values;
};

/// The share of light that reaches each corner from the direction `step`, which leads to a neighbour no lower.
/// Every corner continues its neighbour's march, so a direction costs one pass.
std::vector<float> light_from(const Grid& leaf_area_m2, glm::ivec3 step) {
  // Leaves at random angles show half of their area. This is the optical depth of half a step, for each square metre.
  const float depth = 0.25F * glm::length(glm::vec3(step)) / (leaf_area_m2.cell_m * leaf_area_m2.cell_m);
  const glm::ivec3 size = leaf_area_m2.size;
  const auto count = static_cast<int>(leaf_area_m2.values.size());
  const int stride = leaf_area_m2.index(step);
  std::vector<float> arriving(leaf_area_m2.values.size(), 1);
  std::vector<float> leaving = arriving;
  for (int visited = 0; visited < count; ++visited) {
    const int index = stride > 0 ? count - 1 - visited : visited;
    const glm::ivec3 source = glm::ivec3(index % size.x, index / (size.x * size.z), index / size.x % size.z) + step;
    if (glm::clamp(source, glm::ivec3(0), size - 1) != source) continue;
    const auto here = static_cast<size_t>(index);
    const float area_m2 = leaf_area_m2.values[here];
    const float half_step = area_m2 > 0 ? portable::exp(-depth * area_m2) : 1;
    arriving[here] = leaving[static_cast<size_t>(leaf_area_m2.index(source))] * half_step;
    leaving[here] = arriving[here] * half_step;
  }
  return arriving;
}

/// Averages 17 directions: the zenith, eight slanting ones, and at a lower weight eight on the horizon.
Grid sky_seen(const Grid& leaf_area_m2) {
  Grid sky = leaf_area_m2;
  std::ranges::fill(sky.values, 0.0F);
  constexpr float horizon_weight = 0.6F;
  for (int neighbour = 0; neighbour < 18; ++neighbour) {
    const glm::ivec3 step(neighbour % 3 - 1, neighbour / 9, neighbour / 3 % 3 - 1);
    if (step == glm::ivec3(0)) continue;
    const float weight = (step.y == 0 ? horizon_weight : 1) / (9 + 8 * horizon_weight);
    const std::vector<float> light = light_from(leaf_area_m2, step);
    for (size_t index = 0; index < light.size(); ++index) sky.values[index] += weight * light[index];
  }
  return sky;
}

float shade_at(Grid& sky, glm::vec3 point) {
  float seen = 0;
  sky.around(point, [&](float value, float weight) { seen += value * weight; });
  return glm::mix(deepest_crown_shade, 1.0F, std::min(seen / open_sky_share, 1.0F));
}

void darken(Rgba8& colour, float shade) { colour = Rgba8(glm::vec4(colour) * glm::vec4(glm::vec3(shade), 1) + 0.5F); }

void shade_wood(Prototype& prototype, Grid& sky) {
  for (Mesh& mesh : prototype.wood) {
    for (Vertex& vertex : mesh.vertices) {
      const float shade = shade_at(sky, vertex.position);
      darken(vertex.colour, shade);
      vertex.colour.a = static_cast<uint8_t>(std::lround(255 * shade));
    }
  }
}

std::vector<Box> boxes_of(std::span<const Mesh> base_leaves) {
  std::vector<Box> boxes(base_leaves.size());
  for (size_t base = 0; base < boxes.size(); ++base) {
    for (const Vertex& vertex : base_leaves[base].vertices) boxes[base].add(vertex.position);
  }
  return boxes;
}

}  // namespace

void shade_crown(Prototype& prototype, std::span<Prototype> levels) {
  std::vector<float> base_areas;
  base_areas.reserve(prototype.base_leaves.size());
  for (const Mesh& base : prototype.base_leaves)
    base_areas.push_back(opaque_area(base, prototype.materials[base.material]));
  const std::vector<Box> base_boxes = boxes_of(prototype.base_leaves);
  const auto centre_of = [&](const Leaf& leaf) { return leaf.place(base_boxes[leaf.base].centre()); };
  const auto area_of = [&](const Leaf& leaf) { return base_areas[leaf.base] * leaf.scale * leaf.scale; };

  Box box;
  for (const Leaf& leaf : prototype.leaves) box.add(centre_of(leaf));
  for (const Mesh& mesh : prototype.wood) {
    for (const Vertex& vertex : mesh.vertices) box.add(vertex.position);
  }
  Grid leaf_area_m2(box);
  for (const Leaf& leaf : prototype.leaves) {
    const float area_m2 = area_of(leaf);
    leaf_area_m2.around(centre_of(leaf), [&](float& value, float weight) { value += area_m2 * weight; });
  }

  Grid sky = sky_seen(leaf_area_m2);
  // The leaves that see the sky are those that are seen.
  glm::dvec2 seen_shade(1e-12);
  for (Leaf& leaf : prototype.leaves) {
    const float shade = shade_at(sky, centre_of(leaf));
    darken(leaf.colour, shade);
    seen_shade += glm::vec2(shade, 1) * (area_of(leaf) * (shade - deepest_crown_shade));
  }
  shade_wood(prototype, sky);

  for (Prototype& level : levels) {
    const std::vector<Box> boxes = boxes_of(level.base_leaves);
    for (Leaf& leaf : level.leaves) {
      // A billboard's middle is in the deepest shade, but it shows the outside of the crown.
      const bool is_billboard = glm::length(boxes[leaf.base].size()) * leaf.scale > glm::length(box.size()) / 2;
      darken(leaf.colour, is_billboard ? static_cast<float>(seen_shade.x / seen_shade.y)
                                       : shade_at(sky, leaf.place(boxes[leaf.base].centre())));
    }
    shade_wood(level, sky);
  }
}

}  // namespace forestlod
