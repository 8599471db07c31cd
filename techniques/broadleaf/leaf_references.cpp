#include "techniques/broadleaf/leaf_references.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/tree/curl.hpp"
#include "core/tree/curl_variants.hpp"
#include "core/tree/joints.hpp"

namespace forestlod::broadleaf {
namespace {

static_assert(joint_bits == 10);

/// Variants of a shape whose angles round to the same multiples of this share a quad and a cell.
constexpr float alike_rad = 0.3F;

uint pack_rotation(glm::quat rotation) {
  glm::vec4 parts(rotation.x, rotation.y, rotation.z, rotation.w);
  int largest = 0;
  for (int place = 1; place < 4; ++place) largest = std::abs(parts[place]) > std::abs(parts[largest]) ? place : largest;
  parts *= std::copysign(511 * std::numbers::sqrt2_v<float>, parts[largest]);
  uint packed = static_cast<uint>(largest);
  for (int place = 4; place-- > 0;) {
    if (place != largest) packed = packed << 10 | static_cast<uint>(std::lround(parts[place] + 511));
  }
  return packed;
}

class Packer {
 public:
  Packer(const Prototype& prototype, std::vector<Mesh>& base_meshes)
      : prototype_(prototype), flat_(find_curl_variants(prototype.base_leaves)) {
    std::vector<BaseLeaf> of_shapes;
    for (const Mesh& shape : flat_.shapes) {
      const auto first = static_cast<uint>(made_.chunks.chunks.size());
      const float bulge = made_.chunks.add(shape, prototype.materials[shape.material]);
      of_shapes.push_back(
          {.first_chunk = first, .chunk_count = static_cast<uint>(made_.chunks.chunks.size()) - first, .bulge = bulge});
    }
    std::map<std::array<long, 4>, uint32_t> alike;
    for (const CurlVariant& variant : flat_.variants) {
      const glm::vec3 steps = variant.angles / alike_rad;
      const auto [place, added] = alike.try_emplace(
          {variant.shape, std::lround(steps.x), std::lround(steps.y), std::lround(steps.z)}, made_.bases.size());
      const Mesh mesh = curled_mesh(flat_.shapes[variant.shape], variant.angles);
      if (added) {
        made_.bases.push_back(with_quad(of_shapes[variant.shape], variant, mesh));
        base_meshes.push_back(mesh);
      }
      BaseLeaf& base = made_.bases[bases_.emplace_back(place->second)];
      for (const Vertex& vertex : mesh.vertices) {
        base.radius = std::max(base.radius, glm::distance(vertex.position, base.centre) + base.bulge);
      }
    }
  }

  LeafReferences pack(std::span<const uint32_t> order) {
    Box box;
    glm::vec2 scales(std::numeric_limits<float>::max(), 0);
    for (const Leaf& leaf : prototype_.leaves) {
      const CurlVariant& variant = flat_.variants[leaf.base];
      box.add(leaf.place(variant.position));
      const BaseLeaf& base = made_.bases[bases_[leaf.base]];
      box.add(Sphere{leaf.place(variant.position + variant.rotation * base.centre * variant.scale),
                     base.radius * scale_of(leaf)});
      scales = {std::min(scales.x, scale_of(leaf)), std::max(scales.y, scale_of(leaf))};
    }
    // A merged quad's centre may lie a little outside its leaves.
    made_.grid = Grid::over({box.low - box.size() / 8.0F, box.high + box.size() / 8.0F});
    made_.least_scale = scales.x;
    made_.scale_octaves = std::max(std::log2(scales.y / scales.x), 1e-6F);
    const std::vector<uint32_t> styles = choose_styles();
    for (const uint32_t index : order) made_.leaves.push_back(pack(prototype_.leaves[index], styles[index]));
    made_.sources.assign(order.begin(), order.end());
    return std::move(made_);
  }

 private:
  float scale_of(const Leaf& leaf) const {
    return std::max(std::abs(leaf.scale * flat_.variants[leaf.base].scale), 1e-9F);
  }

  BaseLeaf with_quad(BaseLeaf base, const CurlVariant& variant, const Mesh& curled) const {
    const LeafShape shape = shape_of(curled);
    base.centre = shape.quad.centre;
    base.tangent = shape.quad.tangent * shape.flat_scale;
    base.binormal = shape.quad.binormal * shape.flat_scale;
    base.stalk = glm::inverse(variant.rotation) * -variant.position / variant.scale;
    base.radius = std::max(glm::length(base.tangent + base.binormal), glm::distance(base.stalk, base.centre));
    base.bulge += curl_bulge(flat_.shapes[variant.shape], variant.angles);
    return base;
  }

  /// Colours lose their low bits until the styles take a small part of the leaves' memory.
  std::vector<uint32_t> choose_styles() {
    const size_t most = std::min(std::max({prototype_.leaves.size() / 32, 2 * flat_.variants.size(), size_t{1024}}),
                                 size_t{1} << style_bits);
    std::vector<uint32_t> chosen(prototype_.leaves.size());
    for (int lost_bits = 0; lost_bits <= 8; ++lost_bits) {
      std::unordered_map<uint64_t, uint32_t> numbers;
      for (size_t index = 0; index < chosen.size() && numbers.size() <= most; ++index) {
        const Leaf& leaf = prototype_.leaves[index];
        const glm::uvec3 kept = glm::uvec3(leaf.colour) >> static_cast<uint>(lost_bits);
        chosen[index] =
            numbers.try_emplace(uint64_t{leaf.base} << 24 | kept.r << 16 | kept.g << 8 | kept.b, numbers.size())
                .first->second;
      }
      if (numbers.size() > most) continue;
      add_styles(chosen, numbers.size());
      return chosen;
    }
    throw Unsupported(fmt::format("{} has {} unlike leaves, and broadleaf can refer to {}", prototype_.name,
                                  flat_.variants.size(), most));
  }

  /// Each takes the mean colour of its leaves.
  void add_styles(std::span<const uint32_t> chosen, size_t count) {
    std::vector<glm::dvec4> sums(count, glm::dvec4(0));
    std::vector<uint32_t> base_leaves(count);
    for (size_t index = 0; index < chosen.size(); ++index) {
      sums[chosen[index]] += glm::dvec4(glm::dvec3(prototype_.leaves[index].colour), 1);
      base_leaves[chosen[index]] = prototype_.leaves[index].base;
    }
    for (size_t style = 0; style < count; ++style) {
      const CurlVariant& variant = flat_.variants[base_leaves[style]];
      const Rgba8 colour(glm::dvec3(sums[style]) / sums[style].w + 0.5, variant.scale < 0 ? 1 : 0);
      made_.styles.push_back({std::bit_cast<uint>(colour), bases_[base_leaves[style]],
                              glm::packHalf2x16(variant.angles), glm::packHalf2x16({variant.angles.z, 0})});
    }
  }

  PackedLeaf pack(const Leaf& leaf, uint32_t style) const {
    const CurlVariant& variant = flat_.variants[leaf.base];
    const glm::uvec3 steps = made_.grid.steps_to(leaf.place(variant.position));
    const auto scale = static_cast<uint>(
        std::lround(std::log2(scale_of(leaf) / made_.least_scale) / made_.scale_octaves * last_scale_step));
    return {steps.x | steps.y << 16, steps.z | scale << 16 | (style >> 14) << 28,
            pack_rotation(glm::normalize(leaf.rotation * variant.rotation)),
            (style & 16383) | (leaf.joint & 1023) << 14 | static_cast<uint>(leaf.order * 256) << 24};
  }

  const Prototype& prototype_;
  FlatLeaves flat_;
  /// For each of the prototype's base leaves.
  std::vector<uint32_t> bases_;
  LeafReferences made_;
};

}  // namespace

Quad LeafReferences::quad_of(size_t leaf) const {
  const PlacedLeaf placed = unpack(leaf);
  const BaseLeaf& base = bases[style(leaf).base];
  return {on_tree(placed, base.centre), on_tree(placed, base.tangent) - placed.position,
          on_tree(placed, base.binormal) - placed.position};
}

Sphere LeafReferences::sphere_of(size_t leaf) const {
  const PlacedLeaf placed = unpack(leaf);
  const BaseLeaf& base = bases[style(leaf).base];
  return {on_tree(placed, base.centre), base.radius * std::abs(placed.scale)};
}

size_t LeafReferences::bytes() const {
  const auto of = [](const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); };
  return of(leaves, styles, bases, chunks.chunks, chunks.vertices, chunks.triangles);
}

LeafReferences make_references(const Prototype& prototype, std::span<const uint32_t> order,
                               std::vector<Mesh>& base_meshes) {
  return Packer(prototype, base_meshes).pack(order);
}

}  // namespace forestlod::broadleaf
