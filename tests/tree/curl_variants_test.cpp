#include "core/tree/curl_variants.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "core/base/digest.hpp"
#include "core/base/random.hpp"
#include "core/tree/grow/base_leaves.hpp"
#include "core/tree/paint/leaf_model.hpp"

namespace forestlod {
namespace {

/// A lopsided blade in a modeller's own terms: it lies in the ground plane, and its midrib runs along x from 0 to 1.
Mesh blade(float width = 0.3F, float texture_turn_rad = 0) {
  Mesh mesh;
  for (uint32_t row = 0; row < 7; ++row) {
    for (uint32_t column = 0; column < 5; ++column) {
      const float along = static_cast<float>(row) / 6;
      const float side = (static_cast<float>(column) - 2) / 2;
      const glm::vec3 point(along, 0, side * width * (side < 0 ? 0.8F : 1) * std::sin(0.3F + 2.6F * along));
      const glm::vec3 uv = glm::angleAxis(texture_turn_rad, glm::vec3(0, 1, 0)) * point;
      mesh.vertices.push_back({.position = point, .uv = {uv.z, uv.x}});
      const uint32_t last = 5 * row + column;
      if (row > 0 && column > 0)
        mesh.indices.insert(mesh.indices.end(), {last, last - 1, last - 6, last, last - 6, last - 5});
    }
  }
  return mesh;
}

/// As a stack of modifiers would do it: hinge each half, wring the midrib, wrap it round a drum, take new normals.
Mesh bent(Mesh mesh, float hinge, float fold, float drum_radius, float wring) {
  for (Vertex& vertex : mesh.vertices) {
    glm::vec3& at = vertex.position;
    const float past = std::max(at.x - hinge, 0.0F);
    at = glm::angleAxis(glm::sign(at.z) * fold + wring * past, glm::vec3(1, 0, 0)) * at;
    const glm::vec3 axle(hinge, drum_radius, 0);
    if (past > 0)
      at = axle + glm::angleAxis(past / drum_radius, glm::vec3(0, 0, 1)) * (glm::vec3(hinge, at.y, at.z) - axle);
  }
  set_smooth_normals(mesh);
  return mesh;
}

/// Anywhere, at any size, with its triangles in another order.
Mesh placed(Mesh mesh, Random& random, bool mirrored = false) {
  const glm::quat turn =
      glm::normalize(glm::quat{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1), 0.3F});
  const glm::vec3 flip(1, 1, mirrored ? -1 : 1);
  const float scale = random.between(0.05F, 2);
  for (Vertex& vertex : mesh.vertices) {
    vertex.position = turn * (vertex.position * flip + 0.7F) * scale;
    vertex.normal = turn * (vertex.normal * flip);
  }
  std::ranges::rotate(mesh.indices,
                      mesh.indices.begin() + ptrdiff_t{3} * random.below(static_cast<uint32_t>(mesh.triangles())));
  if (mirrored) std::ranges::reverse(mesh.indices);
  return mesh;
}

Mesh bent_at_random(const Mesh& flat, float hinge, Random& random) {
  const glm::vec3 bends{random.between(-0.8F, 0.8F), random.between(-1.5F, 1.5F), random.between(-0.9F, 0.9F)};
  return placed(bent(flat, hinge, bends.x, 1 / (bends.y + std::copysign(0.01F, bends.y)), bends.z), random,
                random.below(3) == 0);
}

Mesh crumpled(Random& random) {
  Mesh mesh = blade();
  for (Vertex& vertex : mesh.vertices) vertex.position.y = random.between(-0.03F, 0.03F);
  set_smooth_normals(mesh);
  return mesh;
}

/// The farthest that a vertex lies from its rebuilt self, over its leaf's length.
float worst_error(std::span<const Mesh> leaves, const FlatLeaves& flat) {
  float worst = 0;
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    const CurlVariant& variant = flat.variants.at(leaf);
    const Mesh rebuilt = curled_mesh(flat.shapes.at(variant.shape), variant.angles);
    float length = 0;
    float error = 0;
    for (size_t index = 0; const Vertex& vertex : leaves[leaf].vertices) {
      for (const Vertex& other : leaves[leaf].vertices)
        length = std::max(length, glm::distance(vertex.position, other.position));
      const bool on_crease = flat.shapes[variant.shape].vertices.at(index).position.x == 0;
      const Vertex& same = rebuilt.vertices.at(index++);
      error = std::max(
          error, glm::distance(variant.position + variant.rotation * same.position * variant.scale, vertex.position));
      EXPECT_GT(std::abs(glm::dot(variant.rotation * same.normal, vertex.normal)), on_crease ? 0.7F : 0.939F);
      EXPECT_EQ(same.uv, vertex.uv);
    }
    worst = std::max(worst, error / length);
  }
  return worst;
}

bool is_flat(const Mesh& shape) {
  return std::ranges::all_of(shape.vertices, [](const Vertex& vertex) { return vertex.position.z == 0; });
}

RC_GTEST_PROP(CurlVariants, ShareOneFlatShapeWhereverTheHingeAndTheTextureLie, ()) {
  Random random(*rc::gen::arbitrary<uint64_t>());
  const float width = random.between(0.08F, 0.5F);
  const Mesh flat = blade(width, random.between(0, 2 * pi));
  const float hinge = random.between(-0.1F, 0.4F);
  std::vector<Mesh> leaves(1 + random.below(5));
  for (Mesh& leaf : leaves) leaf = bent_at_random(flat, hinge, random);
  const FlatLeaves found = find_curl_variants(leaves);
  RC_ASSERT(found.shapes.size() == 1U);
  RC_ASSERT(is_flat(found.shapes[0]));
  RC_ASSERT(worst_error(leaves, found) <= 0.003F);
}

TEST(CurlVariants, HaveTheAnglesThatBentThem) {
  const FlatLeaves found = find_curl_variants(std::vector{bent(blade(), 0.2F, 0.4F, 1 / 0.9F, -0.6F)});
  const CurlVariant& variant = found.variants.at(0);
  const glm::vec3 per_metre = glm::abs(variant.angles) / glm::vec3(1, variant.scale, variant.scale);
  EXPECT_LT(glm::distance(per_metre, {0.4F, 0.9F, 0.6F}), 0.01);
}

TEST(CurlVariants, ThousandsThatEachHaveTheirOwnCurlAreOneShape) {
  Random random(1);
  std::vector<Mesh> leaves{blade()};
  while (leaves.size() < 2000) {
    // As a file's rounding would leave them.
    Mesh flat = blade();
    for (Vertex& vertex : flat.vertices)
      vertex.position += glm::vec3{random.between(-5e-4F, 5e-4F), random.between(-5e-4F, 5e-4F), 0};
    leaves.push_back(bent_at_random(flat, 0.25F, random));
  }
  const FlatLeaves found = find_curl_variants(leaves);
  EXPECT_EQ(found.shapes.size(), 1);
  EXPECT_LE(worst_error(leaves, found), 0.003F);
}

TEST(CurlVariants, OfOtherOutlinesColoursOrMaterialsStayApart) {
  Random random(2);
  std::vector<Mesh> leaves;
  for (size_t leaf = 0; leaf < 24; ++leaf) {
    Mesh flat = blade();
    for (Vertex& vertex : flat.vertices)
      vertex.position.z *= leaf % 6 < 4 ? 1 + 0.15F * static_cast<float>(leaf % 6) : 1;
    if (leaf % 6 == 4) flat.vertices[3].colour.g = 200;
    if (leaf % 6 == 5) flat.material = 1;
    leaves.push_back(bent_at_random(flat, 0.1F, random));
  }
  const FlatLeaves found = find_curl_variants(leaves);
  EXPECT_EQ(found.shapes.size(), 6);
  for (size_t leaf = 6; leaf < 24; ++leaf) EXPECT_EQ(found.variants[leaf].shape, found.variants[leaf % 6].shape);
  EXPECT_LE(worst_error(leaves, found), 0.003F);
}

TEST(CurlVariants, WhatDoesNotFitKeepsItsOwnShapeExactly) {
  Random random(3);
  std::vector<Mesh> leaves{Mesh(), Mesh{.vertices = {{}}, .indices = {0, 0, 0}}};
  leaves.push_back(card_leaves({}, CardForm::crossed)[0]);
  leaves.push_back(card_leaves({}, CardForm::cluster)[0]);
  while (leaves.size() < 10) leaves.push_back(crumpled(random));
  const FlatLeaves found = find_curl_variants(leaves);
  ASSERT_EQ(found.shapes.size(), leaves.size());
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    const uint32_t shape = found.variants[leaf].shape;
    EXPECT_EQ(digest_of(found.shapes[shape], found.variants[leaf]), digest_of(leaves[leaf], CurlVariant{shape}))
        << leaf;
  }
}

TEST(CurlVariants, AStretchedCopyIsNotPassedOffAsABentOne) {
  for (const LeafStyle style : {LeafStyle::lobed, LeafStyle::needles}) {
    std::vector<Mesh> leaves(2, modelled_leaves({.style = style})[0]);
    for (Vertex& vertex : leaves[1].vertices) vertex.position.z *= 1.1F;
    EXPECT_EQ(find_curl_variants(leaves).shapes.size(), 2);
  }
}

TEST(CurlVariants, AMirrorImageHasANegativeScale) {
  Random random(4);
  for (const Mesh& leaf : {crumpled(random), bent(blade(), 0.2F, 0.4F, 1, 0.5F)}) {
    const std::vector leaves{placed(leaf, random), placed(leaf, random, true)};
    const FlatLeaves found = find_curl_variants(leaves);
    ASSERT_EQ(found.shapes.size(), 1);
    EXPECT_LT(found.variants[0].scale * found.variants[1].scale, 0);
    EXPECT_LT(glm::distance(found.variants[0].angles, found.variants[1].angles), 0.01);
    EXPECT_LE(worst_error(leaves, found), 0.003F);
  }
}

TEST(CurlVariants, OfAGrownTreeAreOneShapeInEveryStyle) {
  for (int style = 0; style <= static_cast<int>(LeafStyle::pinnate); ++style) {
    for (const float curl : {0.0F, 0.35F, 0.5F, 1.1F}) {
      const std::vector<Mesh> leaves = modelled_leaves({.style = static_cast<LeafStyle>(style), .curl = curl});
      const FlatLeaves found = find_curl_variants(leaves);
      EXPECT_EQ(found.shapes.size(), 1) << "style " << style << " " << curl;
      EXPECT_LE(worst_error(leaves, found), 0.003F);
    }
  }
}

TEST(SlowCurlVariants, TensOfThousandsThatNeverRepeatStayApart) {
  Random random(5);
  std::vector<Mesh> leaves(20'000);
  for (Mesh& leaf : leaves) leaf = crumpled(random);
  EXPECT_EQ(find_curl_variants(leaves).shapes.size(), leaves.size());
}

}  // namespace
}  // namespace forestlod
