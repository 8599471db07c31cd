#include "techniques/leaf_splats/gauge.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/base/parallel.hpp"

namespace forestlod::leaf_splats {
namespace {

constexpr float least_gain = 0.25F;
constexpr float greatest_gain = 3;
constexpr float far_m = std::numeric_limits<float>::lowest();
constexpr uint32_t nothing = ~0U;

}  // namespace

SplatGauge::SplatGauge(const Box& box, std::span<const glm::vec3> directions, int cells)
    : centre_(box.centre()),
      cell_m_(std::max(1.2F * glm::length(box.size()), 1e-6F) / static_cast<float>(cells)),
      cells_(cells) {
  for (const glm::vec3 direction : directions) {
    const glm::vec3 right = normalize_or(glm::cross({0, 1, 0}, direction), {1, 0, 0});
    views_.emplace_back(right, glm::cross(direction, right), direction);
  }
}

SplatGauge::Rectangle SplatGauge::project(const Splat& splat, size_t view, bool is_wood, float left) const {
  const glm::vec3 at = (splat.centre - centre_) * views_[view];
  const Footprint footprint = footprint_of(splat, views_[view][2], left, is_wood);
  // Each view's cells lie differently, or a regular shape would meet them all alike.
  const glm::vec2 shift = glm::fract(static_cast<float>(view) * glm::vec2(0.7548777F, 0.5698403F));
  return {glm::vec2(at) / cell_m_ + static_cast<float>(cells_) / 2 - shift, footprint.size / (2 * cell_m_),
          at.z + front_of(splat, footprint)};
}

SplatGauge::Rectangle SplatGauge::square_of(const Clump& element, size_t view) const {
  return project(splat_of(element, Kind::pieces_of_a_leaf), view, false);
}

void SplatGauge::cover(const Rectangle& rectangle, float most_gain, auto visit) const {
  const glm::vec2 reach = rectangle.half_size * std::sqrt(most_gain);
  const glm::vec2 edge(static_cast<float>(cells_));
  const glm::ivec2 first(glm::clamp(glm::ceil(rectangle.centre - reach), glm::vec2(0), edge));
  const glm::ivec2 end(glm::clamp(glm::ceil(rectangle.centre + reach), glm::vec2(0), edge));
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      const glm::vec2 out = (glm::vec2(x, y) - rectangle.centre) / rectangle.half_size;
      visit(static_cast<size_t>(y) * static_cast<size_t>(cells_) + static_cast<size_t>(x),
            std::max(out.x * out.x, out.y * out.y));
    }
  }
}

void SplatGauge::expose(std::span<Clump> leaves, std::span<Clump> wood) const {
  const size_t count = leaves.size() + wood.size();
  const auto element = [&](size_t index) -> Clump& {
    return index < leaves.size() ? leaves[index] : wood[index - leaves.size()];
  };
  std::vector<std::vector<uint32_t>> nearest(views_.size(), std::vector(cell_count(), nothing));
  parallel_for(views_.size(), [&](size_t view) {
    std::vector depths_m(cell_count(), far_m);
    for (uint32_t index = 0; index < count; ++index) {
      const Rectangle square = square_of(element(index), view);
      cover(square, 1, [&](size_t cell, float) {
        if (square.depth_m <= depths_m[cell]) return;
        depths_m[cell] = square.depth_m;
        nearest[view][cell] = index;
      });
    }
  });
  for (size_t index = 0; index < count; ++index) element(index).exposure = 0;
  const float seen_m2 = cell_m_ * cell_m_ / static_cast<float>(views_.size());
  for (const std::vector<uint32_t>& view : nearest) {
    for (const uint32_t index : view) {
      // A surface shows half of its area on average, and wood has two sides.
      if (index != nothing)
        element(index).exposure += seen_m2 / element(index).area_m2 * (index < leaves.size() ? 2.0F : 3.0F);
    }
  }
}

float SplatGauge::cover_m2(std::span<const Clump> elements) const {
  std::vector<size_t> counts(views_.size());
  parallel_for(views_.size(), [&](size_t view) {
    std::vector<uint8_t> covered(cell_count());
    for (const Clump& element : elements)
      cover(square_of(element, view), 1, [&](size_t cell, float) { covered[cell] = 1; });
    counts[view] = static_cast<size_t>(std::ranges::count(covered, 1));
  });
  return static_cast<float>(std::reduce(counts.begin(), counts.end())) * cell_m_ * cell_m_ /
         static_cast<float>(views_.size());
}

/// Each cell is covered from some gain on, so the gain that covers the wanted number of cells is a quantile.
float SplatGauge::fit_gain(const Hierarchy& hierarchy, std::span<const uint32_t> cut, Kind kind, float wanted_m2,
                           float left) const {
  std::vector needed(views_.size() * cell_count(), greatest_gain);
  parallel_for(views_.size(), [&](size_t view) {
    const std::span own = std::span(needed).subspan(view * cell_count(), cell_count());
    for (const uint32_t index : cut) {
      const Node& node = hierarchy.nodes[index];
      for (const PackedSplat& splat :
           std::span(hierarchy.splats).subspan(node.first_splat, splat_count_of(node.counts))) {
        const Rectangle rectangle = project(splat_in(splat, node.bounds), view, kind == Kind::wood, left);
        cover(rectangle, greatest_gain, [&](size_t cell, float gain) {
          if (wood_depths_m_.empty() || rectangle.depth_m > wood_depths_m_[view][cell])
            own[cell] = std::min(own[cell], gain);
        });
      }
    }
  });
  const auto wanted = static_cast<size_t>(wanted_m2 * static_cast<float>(views_.size()) / (cell_m_ * cell_m_));
  // Too few cells would give noise.
  if (wanted < 50) return 1;
  std::erase(needed, greatest_gain);
  if (wanted >= needed.size()) return greatest_gain;
  std::ranges::nth_element(needed, needed.begin() + static_cast<ptrdiff_t>(wanted));
  return std::max(needed[wanted], least_gain);
}

void SplatGauge::calibrate(Hierarchy& hierarchy, Kind kind, float wanted_m2, std::optional<float> sparse_m2) const {
  const std::vector<std::vector<uint32_t>> cuts = hierarchy.cuts();
  // A node that ends early keeps the gain of its own depth.
  for (const std::vector<uint32_t>& cut : std::views::reverse(cuts)) {
    const float gain = fit_gain(hierarchy, cut, kind, wanted_m2, 1);
    const float sparse_gain = sparse_m2 ? fit_gain(hierarchy, cut, kind, *sparse_m2, 1 - sparse_drop) : gain;
    for (const uint32_t index : cut) hierarchy.nodes[index].gains = glm::packHalf2x16({gain, sparse_gain});
  }
}

void SplatGauge::hide_behind(const Hierarchy& wood) {
  if (wood.nodes.empty()) return;
  wood_depths_m_.assign(views_.size(), std::vector(cell_count(), far_m));
  const std::vector<uint32_t> finest = wood.cuts().back();
  parallel_for(views_.size(), [&](size_t view) {
    std::vector<float>& depths_m = wood_depths_m_[view];
    for (const uint32_t index : finest) {
      const Node& node = wood.nodes[index];
      for (const PackedSplat& splat : std::span(wood.splats).subspan(node.first_splat, splat_count_of(node.counts))) {
        const Rectangle rectangle = project(splat_in(splat, node.bounds), view, true);
        cover(rectangle, gain_of(node, 0),
              [&](size_t cell, float) { depths_m[cell] = std::max(depths_m[cell], rectangle.depth_m); });
      }
    }
  });
}

}  // namespace forestlod::leaf_splats
