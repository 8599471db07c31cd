#include "core/lod/slivers.hpp"

namespace forestlod {
namespace {

/// Calls `keep(twig, width_m)` for an even sample along the list, each twig's chance going with its width.
void sample(std::span<const Twig> twigs, float width_m, auto keep) {
  float owed = 0.5F;
  for (const Twig& twig : twigs) {
    const float own_width_m = twig.width_m();
    owed += std::min(own_width_m / width_m, 1.0F);
    if (owed < 1) continue;
    owed -= 1;
    keep(twig, std::max(own_width_m, width_m));
  }
}

}  // namespace

float least_length_m(const std::function<bool(float)>& is_enough) {
  float too_little_m = 1e-5F;
  float enough_m = 1e4F;
  for (int step = 0; step < 12; ++step) {
    const float length_m = std::sqrt(too_little_m * enough_m);
    (is_enough(length_m) ? enough_m : too_little_m) = length_m;
  }
  return enough_m;
}

size_t count_slivers(std::span<const Twig> twigs, float width_m) {
  size_t count = 0;
  sample(twigs, width_m, [&](const Twig& /*twig*/, float /*width_m*/) { ++count; });
  return count;
}

void append_slivers(std::span<const Twig> twigs, float width_m, Mesh& mesh) {
  sample(twigs, width_m, [&](const Twig& twig, float kept_width_m) {
    const auto first = static_cast<uint32_t>(mesh.vertices.size());
    const glm::mat3 axes = basis_around(normalize_or(twig.tip - twig.foot.position, {0, 1, 0}));
    const float roll = static_cast<float>(first % 997) * std::numbers::phi_v<float>;
    const glm::vec3 across = axes * glm::vec3(std::cos(roll), std::sin(roll), 0) * (kept_width_m / 2);
    Vertex corner = twig.foot;
    corner.normal = glm::normalize(glm::cross(across, axes[2]));
    for (const glm::vec3 position : {corner.position - across, corner.position + across, twig.tip}) {
      corner.position = position;
      mesh.vertices.push_back(corner);
    }
    mesh.vertices.back().uv = twig.tip_uv;
    mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2});
  });
}

}  // namespace forestlod
