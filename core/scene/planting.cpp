#include "core/scene/planting.hpp"

#include <bit>
#include <numeric>

#include "core/base/random.hpp"

namespace forestlod {
namespace {

float natural_spacing_m(const Stand& stand) {
  const glm::vec3 size = stand.bounds.box.size();
  return std::max(0.45F * (size.x + size.z), 0.3F * size.y);
}

float natural_size_m(std::span<const PlantingOrder> orders) {
  double area_m2 = 0;
  for (const PlantingOrder& order : orders) {
    const double trees_a_stand = static_cast<double>(order.count) / static_cast<double>(order.stands.size());
    for (const Stand& stand : order.stands) area_m2 += trees_a_stand * std::pow(natural_spacing_m(stand), 2);
  }
  return static_cast<float>(std::sqrt(area_m2));
}

void plant_at(glm::vec2 spot, std::span<Stand> stands, const Random& forest) {
  Random random = forest.stream(std::bit_cast<uint64_t>(spot));
  Tree tree = upright_tree({spot.x, 0, spot.y}, random.between(0, 2 * pi));
  tree.scale = random.between(0.85F, 1.15F);
  tree.random = random.unit();
  const float brightness = random.between(0.85F, 1.1F);
  const float yellowness = random.between(-0.1F, 0.1F);
  tree.tint = brightness * glm::vec3(1 + yellowness, 1, 1 - yellowness);
  stands[random.below(static_cast<uint32_t>(stands.size()))].trees.push_back(tree);
}

}  // namespace

void plant(std::span<const PlantingOrder> orders, std::optional<float> size_m, uint64_t seed) {
  size_t total = 0;
  for (const PlantingOrder& order : orders) total += order.count;
  if (total == 1) {
    orders.front().stands.front().trees.push_back(upright_tree(glm::vec3(0)));
    return;
  }

  const auto side = static_cast<uint32_t>(std::ceil(std::sqrt(static_cast<double>(total))));
  const float spacing_m = size_m.value_or(natural_size_m(orders)) / static_cast<float>(side);
  std::vector<uint32_t> free_plots(size_t{side} * side);
  std::iota(free_plots.begin(), free_plots.end(), 0);

  Random random(seed);
  for (const PlantingOrder& order : orders) {
    for (size_t planted = 0; planted < order.count; ++planted) {
      std::swap(free_plots[random.below(static_cast<uint32_t>(free_plots.size()))], free_plots.back());
      const glm::vec2 plot(glm::uvec2(free_plots.back() % side, free_plots.back() / side));
      free_plots.pop_back();
      const glm::vec2 inside{random.between(0.15F, 0.85F), random.between(0.15F, 0.85F)};
      plant_at((plot + inside - static_cast<float>(side) / 2) * spacing_m, order.stands, random);
    }
  }
}

}  // namespace forestlod
