#include "core/bake/canvas.hpp"

#include <algorithm>

#include "core/tree/surface_point.hpp"

namespace forestlod {
namespace {

/// Along each edge of a texel.
constexpr int supersampling = 3;
constexpr float nothing = std::numeric_limits<float>::lowest();

glm::mat4x3 projection_onto(const Quad& quad, glm::vec2 samples) {
  const glm::vec3 x = quad.tangent * (samples.x / 2 / glm::dot(quad.tangent, quad.tangent));
  const glm::vec3 y = quad.binormal * (samples.y / 2 / glm::dot(quad.binormal, quad.binormal));
  const glm::mat3 linear = glm::transpose(glm::mat3(x, y, quad.normal()));
  return {linear[0], linear[1], linear[2], glm::vec3(samples / 2.0F - 0.5F, 0) - linear * quad.centre};
}

int floor_to_int(float value) {
  const int truncated = static_cast<int>(value);
  return truncated - static_cast<int>(static_cast<float>(truncated) > value);
}

/// The first and last of steps 0 to `last` at which barycentric `weights + step * per_step` lie in their triangle.
glm::ivec2 steps_inside(glm::vec2 weights, glm::vec2 per_step, int last) {
  // The slack closes the hairline that rounding would leave along a shared edge.
  const glm::vec3 margins = glm::vec3(weights, 1 - weights.x - weights.y) + 1e-5F;
  const glm::vec3 slopes(per_step, -per_step.x - per_step.y);
  float low = 0;
  auto high = static_cast<float>(last);
  for (int edge = 0; edge < 3; ++edge) {
    if (slopes[edge] > 0) {
      low = std::max(low, -margins[edge] / slopes[edge]);
    } else if (slopes[edge] < 0) {
      high = std::min(high, -margins[edge] / slopes[edge]);
    } else if (margins[edge] < 0) {
      return {1, 0};
    }
  }
  return low <= high ? glm::ivec2(-floor_to_int(-low), floor_to_int(high)) : glm::ivec2(1, 0);
}

}  // namespace

Canvas::Canvas(const Prototype& prototype, const Quad& quad, glm::ivec2 size)
    : prototype_(prototype),
      size_(size),
      front_(quad.normal()),
      canvas_from_tree_(projection_onto(quad, size * supersampling)),
      depths_(size.x * supersampling, size.y * supersampling, nothing),
      samples_(depths_.width, depths_.height) {}

void Canvas::draw(const Mesh& mesh) { draw_item({&mesh, {1, 0, 0, 0}, Rgba8(255)}, canvas_from_tree_); }

void Canvas::draw(const Mesh& mesh, std::span<const uint32_t> triangles) {
  items_.push_back({&mesh, {1, 0, 0, 0}, Rgba8(255)});
  for (const uint32_t triangle : triangles) {
    const auto corner = [&](size_t index) {
      return canvas_from_tree_ * glm::vec4(mesh.vertices[mesh.indices[size_t{triangle} * 3 + index]].position, 1);
    };
    rasterise(triangle, corner(0), corner(1), corner(2));
  }
}

void Canvas::draw(const Leaf& placed, const Leaf& source) {
  const glm::mat3 linear = glm::mat3(canvas_from_tree_) * (glm::mat3_cast(placed.rotation) * placed.scale);
  draw_item({&prototype_.base_leaves[source.base], source.rotation, source.colour},
            {linear[0], linear[1], linear[2], canvas_from_tree_ * glm::vec4(placed.position, 1)});
}

void Canvas::draw_item(const Item& item, const glm::mat4x3& canvas_from_mesh) {
  const Mesh& mesh = *item.mesh;
  projected_.resize(mesh.vertices.size());
  Box box;
  for (size_t index = 0; index < projected_.size(); ++index) {
    box.add(projected_[index] = canvas_from_mesh * glm::vec4(mesh.vertices[index].position, 1));
  }
  // Most leaves of a whole tree fall between the samples.
  const auto spans_sample = [&](int axis) { return std::floor(box.high[axis]) >= box.low[axis]; };
  if (!spans_sample(0) || !spans_sample(1)) return;
  items_.push_back(item);
  for (uint32_t triangle = 0; triangle < mesh.triangles(); ++triangle) {
    const uint32_t* corners = &mesh.indices[size_t{triangle} * 3];
    rasterise(triangle, projected_[corners[0]], projected_[corners[1]], projected_[corners[2]]);
  }
}

void Canvas::rasterise(uint32_t triangle, glm::vec3 a, glm::vec3 b, glm::vec3 c) {
  const glm::vec2 last(depths_.width - 1, depths_.height - 1);
  const glm::vec2 low = glm::clamp(glm::vec2(glm::min(a, glm::min(b, c))), glm::vec2(0), last + 1.0F);
  const glm::vec2 high = glm::clamp(glm::vec2(glm::max(a, glm::max(b, c))), glm::vec2(-1), last);
  const glm::ivec2 from{-floor_to_int(-low.x), -floor_to_int(-low.y)};
  const glm::ivec2 to{floor_to_int(high.x), floor_to_int(high.y)};
  if (from.x > to.x || from.y > to.y) return;

  const glm::vec3 ab = b - a;
  const glm::vec3 ac = c - a;
  const float twice_area = ab.x * ac.y - ab.y * ac.x;
  if (twice_area == 0) return;
  const glm::vec2 per_x = glm::vec2(ac.y, -ab.y) / twice_area;
  const glm::vec2 per_y = glm::vec2(-ac.x, ab.x) / twice_area;
  const Mesh& mesh = *items_.back().mesh;
  const Material& material = prototype_.materials[mesh.material];
  const auto uv_at = [&](glm::vec2 weights) { return SurfacePoint{mesh, triangle, weights}.uv(); };
  const glm::vec2 uv_per_x = material.cutout ? uv_at(per_x) - uv_at({0, 0}) : glm::vec2(0);
  const float depth_per_x = ab.z * per_x.x + ac.z * per_x.y;
  const auto item = static_cast<uint32_t>(items_.size() - 1);

  for (int y = from.y; y <= to.y; ++y) {
    const glm::vec2 start = per_y * (static_cast<float>(y) - a.y) + per_x * (static_cast<float>(from.x) - a.x);
    const glm::ivec2 steps = steps_inside(start, per_x, to.x - from.x);
    if (steps.x > steps.y) continue;
    const float start_depth_m = a.z + ab.z * start.x + ac.z * start.y;
    const glm::vec2 start_uv = material.cutout ? uv_at(start) : glm::vec2(0);
    float* depths = &depths_.at(from.x, y);
    Sample* samples = &samples_.at(from.x, y);
    for (int step = steps.x; step <= steps.y; ++step) {
      const auto along = static_cast<float>(step);
      const float depth_m = start_depth_m + depth_per_x * along;
      if (depth_m <= depths[step] || !is_solid(material, start_uv + uv_per_x * along)) continue;
      depths[step] = depth_m;
      samples[step] = {item, triangle, start + per_x * along};
    }
  }
}

BakedTexel Canvas::shade(const Sample& sample, float depth_m) const {
  const Item& item = items_[sample.item];
  const Material& material = prototype_.materials[item.mesh->material];
  const SurfacePoint point{*item.mesh, sample.triangle, sample.weights};
  const glm::vec3 normal = item.rotation * point.normal();
  return {1, albedo_at(material, point) * glm::vec3(decode_unorm(item.colour)),
          glm::dot(normal, front_) < 0 ? -normal : normal, material.tissue == Tissue::leaf ? 1.0F : 0.0F, depth_m};
}

Image<BakedTexel> Canvas::resolve() const {
  Image<BakedTexel> texels(size_.x, size_.y);
  for (int y = 0; y < depths_.height; ++y) {
    for (int x = 0; x < depths_.width; ++x) {
      if (depths_.at(x, y) == nothing) continue;
      texels.at(x / supersampling, y / supersampling)
          .add(shade(samples_.at(x, y), depths_.at(x, y)), 1.0F / (supersampling * supersampling));
    }
  }
  return texels;
}

}  // namespace forestlod
