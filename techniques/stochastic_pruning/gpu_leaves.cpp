#include "techniques/stochastic_pruning/gpu_leaves.hpp"

#include <algorithm>
#include <bit>
#include <glm/gtc/packing.hpp>
#include <numeric>

#include "core/lod/level_choice.hpp"
#include "core/tree/joints.hpp"

namespace forestlod::stochastic_pruning {
namespace {

using RuleWords = std::array<glm::uvec4, sizeof(glsl::PruningRule) / sizeof(glm::uvec4)>;

/// As `unpacked` in triangles.vert reads it.
std::array<glm::uvec4, 3> pack(const LeafTriangle& triangle, const Leaf& leaf) {
  static_assert(joint_bits <= 16);
  const auto halves = [](float low, float high) { return glm::packHalf2x16({low, high}); };
  const auto colour = [](glm::vec3 albedo, uint32_t top_byte) {
    return glm::packUnorm4x8({glm::sqrt(albedo), 0}) | top_byte << 24;
  };
  const glm::vec3 along = triangle.along;
  const glm::vec3 across = triangle.across;
  const glm::vec3 shift = triangle.to_neighbours;
  return {{{glm::floatBitsToUint(triangle.centre), halves(triangle.size_m, std::sqrt(triangle.rank))},
           {halves(along.x, along.y), halves(along.z, across.x), halves(across.y, across.z),
            colour(triangle.albedo, triangle.swap_step)},
           {halves(shift.x, shift.y), halves(shift.z, leaf.order), colour(triangle.mean_albedo, leaf.joint),
            glm::packSnorm4x8({triangle.normal, 0}) | leaf.joint >> 8 << 24}}};
}

std::vector<Mesh> source_meshes(const PrunedCrown& crown) {
  const Prototype& prototype = crown.foliage;
  std::vector<Leaf> leaves;
  leaves.reserve(crown.triangles.size());
  for (const LeafTriangle& triangle : crown.triangles) {
    leaves.emplace_back(prototype.leaves[triangle.leaf]).colour.a = static_cast<uint8_t>(2 * triangle.swap_step);
  }
  std::ranges::stable_sort(leaves, std::greater{}, [](const Leaf& leaf) { return leaf.colour.a; });
  Prototype opaque{.materials = prototype.materials, .base_leaves = prototype.base_leaves};
  for (Mesh& base : opaque.base_leaves) {
    for (Vertex& vertex : base.vertices) vertex.colour.a = 255;
  }
  return expand_leaves(opaque, leaves);
}

}  // namespace

GpuLeaves::GpuLeaves(const Prototype& prototype, const PrunedCrown& crown)
    : prototype_(prototype), crown_(crown), sources_(source_meshes(crown)) {
  triangles_.indices.resize(3 * crown.triangles.size());
  std::iota(triangles_.indices.begin(), triangles_.indices.end(), 0);
  std::ranges::copy(std::bit_cast<RuleWords>(crown.rule), std::back_inserter(block_));
  for (const LeafTriangle& triangle : crown.triangles) {
    std::ranges::copy(pack(triangle, crown.foliage.leaves[triangle.leaf]), std::back_inserter(block_));
  }
}

size_t GpuLeaves::source_triangles_at(const Mesh& mesh, float cut_m) const {
  const float step = crown_.swap_step_at(cut_m);
  const auto swapped = std::ranges::partition_point(
      mesh.indices, [&](uint32_t index) { return static_cast<float>(mesh.vertices[index].colour.a) / 2 > step; });
  return static_cast<size_t>(swapped - mesh.indices.begin()) / 3;
}

size_t GpuLeaves::triangles_between(float near_cut_m, float far_cut_m) const {
  const std::span<const LeafTriangle> survivors = crown_.survivors(near_cut_m);
  const float step = crown_.swap_step_at(far_cut_m);
  size_t count = survivors.size();
  while (count > 0 && static_cast<float>(survivors[count - 1].swap_step) > step) --count;
  return count;
}

/// Each level has the same share of the triangles of the one before, as large as the count of levels allows.
std::vector<float> GpuLeaves::level_ends_m() const {
  const auto cost_at = [&](float cut_m) {
    size_t triangles = crown_.survivors(cut_m).size();
    for (const Mesh& mesh : sources_) triangles += source_triangles_at(mesh, cut_m);
    return static_cast<float>(triangles);
  };
  std::vector<float> ends_m{crown_.rule.first_cut_m / 1.01F};
  const float last_m = crown_.end_cut_m();
  float cost = cost_at(ends_m.back());
  const float share = std::min(std::pow(cost_at(last_m) / cost, 1.0F / (max_levels - 3)), 0.85F);
  constexpr int tries = 1024;
  for (int attempt = 1; attempt < tries && ends_m.size() < max_levels - 2; ++attempt) {
    const float cut_m = ends_m.front() * std::pow(last_m / ends_m.front(), static_cast<float>(attempt) / tries);
    if (cost_at(cut_m) > cost * share) continue;
    cost = cost_at(cut_m);
    ends_m.push_back(cut_m);
  }
  ends_m.push_back(last_m);
  return ends_m;
}

gl::LevelChain GpuLeaves::chain(float leaf_px, bool keep_contrast) const {
  if (crown_.triangles.empty()) return {{{"source_leaves"}}};
  const std::span<const std::byte> block = std::as_bytes(std::span(block_));
  std::vector<gl::LevelPart> parts = gl::material_parts(prototype_, sources_);
  for (gl::LevelPart& part : parts) {
    part.program.geometry = "shaders/stochastic_pruning/source_leaves.vert";
    part.block = block.first(sizeof(glsl::PruningRule) + 3 * sizeof(glm::uvec4));
  }
  parts.push_back({.mesh = &triangles_,
                   .program = {.geometry = "shaders/stochastic_pruning/triangles.vert",
                               .surface = "shaders/stochastic_pruning/triangle_surface.glsl",
                               .defines = keep_contrast ? Defines{"KEEP_CONTRAST"} : Defines{}},
                   .block = block,
                   .in_depth_prepass = true});

  std::vector<float> ends_m = level_ends_m();
  ends_m.push_back(std::numeric_limits<float>::infinity());
  // The shader's rounding is not the culler's.
  constexpr float margin = 1.002F;
  gl::LevelChain chain;
  for (float start_m = 0; const float end_m : ends_m) {
    gl::Level level{"pruned_leaves", parts, leaf_px / end_m};
    for (gl::LevelPart& part : std::span(level.parts).first(sources_.size())) {
      part.first_triangles = source_triangles_at(*part.mesh, start_m / margin);
      if (*part.first_triangles > 0) level.name = start_m == 0 ? "source_leaves" : "mixed_leaves";
    }
    level.parts.back().first_triangles = triangles_between(start_m / margin, end_m * margin);
    chain.levels.push_back(std::move(level));
    start_m = end_m;
  }
  return chain;
}

}  // namespace forestlod::stochastic_pruning
