#include "techniques/broadleaf/wood.hpp"

namespace forestlod::broadleaf {

constexpr size_t speck_triangles = 3;
constexpr float few_triangles = 100;

Wood build_wood(const Prototype& prototype, const Box& box) {
  std::vector<WoodLevel> chain = wood_chain(prototype.wood);
  // A tree of a few pixels has four quads, and its wood should not outnumber them.
  if (count_triangles(chain.back().meshes) > speck_triangles) {
    WoodLevel speck = simplify_wood(prototype.wood, speck_triangles);
    speck.error_m = std::max(speck.error_m, chain.back().error_m);
    // An imported trunk comes to a flat sheet, which vanishes from one side. Only the tree's size may call for that.
    if (prototype.wood.front().ring_sides.empty()) speck.error_m = std::max(speck.error_m, box.size().y);
    chain.push_back(std::move(speck));
  }
  // A coarse level's error is mostly the width of the slivers that stand for its twigs, and by that a far tree would
  // have ten times the triangles in its wood as in its leaves. So a level of few triangles is also taken by the tree's
  // size.
  for (size_t level = chain.size(); level-- > 1;) {
    float& error_m = chain[level].error_m;
    const auto triangles = static_cast<float>(count_triangles(chain[level].meshes));
    if (triangles < few_triangles) error_m = std::min(error_m, box.size().y / (5 * std::sqrt(triangles + 1)));
    if (level + 1 < chain.size()) error_m = std::min(error_m, chain[level + 1].error_m / 1.25F);
  }
  return vk::cut_wood(chain, box);
}

}  // namespace forestlod::broadleaf
