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
  // The slack closes the hairline that rounding would leave along a shared edge.
  constexpr float slack = 1e-5F;

  for (int y = from.y; y <= to.y; ++y) {
    const glm::vec2 row = per_y * (static_cast<float>(y) - a.y);
    for (int x = from.x; x <= to.x; ++x) {
      const glm::vec2 weights = row + per_x * (static_cast<float>(x) - a.x);
      if (std::min({weights.x, weights.y, 1 - weights.x - weights.y}) < -slack) continue;
      const float depth_m = a.z + ab.z * weights.x + ac.z * weights.y;
      if (depth_m <= depths_.at(x, y) || !is_solid(material, {mesh, triangle, weights})) continue;
      depths_.at(x, y) = depth_m;
      samples_.at(x, y) = {static_cast<uint32_t>(items_.size() - 1), triangle, weights};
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
