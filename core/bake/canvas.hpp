#pragma once

#include <span>
#include <vector>

#include "core/tree/leaf_shape.hpp"

namespace forestlod {

/// What a texel shows, unlit. All but `opacity` are weighted by it, so that texels average by adding.
struct BakedTexel {
  float opacity = 0;
  glm::vec3 albedo{0};
  /// In tree space, of the side that faces the quad's front.
  glm::vec3 normal{0};
  float leaf_share = 0;
  /// In front of the quad.
  float depth_m = 0;

  void add(const BakedTexel& other, float weight) {
    opacity += other.opacity * weight;
    albedo += other.albedo * weight;
    normal += other.normal * weight;
    leaf_share += other.leaf_share * weight;
    depth_m += other.depth_m * weight;
  }
};

/// Projects any of a prototype's geometry straight onto a quad. What is nearest the front wins.
/// Texel (0, 0) is at the quad's corner (-1, -1).
class Canvas {
 public:
  Canvas(const Prototype& prototype, const Quad& quad, glm::ivec2 size);

  void draw(const Mesh& mesh);
  /// `triangles` counts from 0 in steps of 1.
  void draw(const Mesh& mesh, std::span<const uint32_t> triangles);
  void draw(const Leaf& leaf) { draw(leaf, leaf); }
  /// Covers what `placed` covers, with the normals of `source`, so that a leaf laid flat is lit as before.
  void draw(const Leaf& placed, const Leaf& source);

  Image<BakedTexel> resolve() const;

 private:
  /// Shading waits for `resolve`, so that only what shows is shaded.
  struct Sample {
    uint32_t item = 0;
    uint32_t triangle = 0;
    glm::vec2 weights{0};
  };
  struct Item {
    const Mesh* mesh;
    glm::quat rotation;
    Rgba8 colour;
  };

  void draw_item(const Item& item, const glm::mat4x3& canvas_from_mesh);
  void rasterise(uint32_t triangle, glm::vec3 a, glm::vec3 b, glm::vec3 c);
  BakedTexel shade(const Sample& sample, float depth_m) const;

  const Prototype& prototype_;
  glm::ivec2 size_;
  glm::vec3 front_;
  /// To x and y in samples, with sample centres at whole numbers, and z in metres.
  glm::mat4x3 canvas_from_tree_;
  Image<float> depths_;
  Image<Sample> samples_;
  std::vector<Item> items_;
  std::vector<glm::vec3> projected_;
};

}  // namespace forestlod
