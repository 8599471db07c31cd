#include "techniques/cells_impostors/chain.hpp"

#include <nlohmann/json.hpp>

namespace forestlod::cells_impostors {
namespace {

Json json_of(glm::vec3 v) { return {as_written(v.x), as_written(v.y), as_written(v.z)}; }

Json export_impostor(const Impostor& impostor, const FileSink& write) {
  const glm::vec4 sphere = impostor.block.front();
  Json views = Json::array();
  for (size_t first = 1; first < impostor.block.size(); first += 4) {
    const Quad frame{impostor.block[first], impostor.block[first + 1], impostor.block[first + 2]};
    const glm::ivec4 cell = impostor.block[first + 3];
    views.push_back({{"direction", json_of(frame.normal())},
                     {"centre_m", json_of(frame.centre)},
                     {"right_m", json_of(frame.tangent)},
                     {"up_m", json_of(frame.binormal)},
                     {"cell_px", {cell.x, cell.y, cell.z, cell.w}}});
  }
  return {{"images", export_atlas(impostor.atlas, "impostor", write)},
          {"centre_m", json_of(sphere)},
          {"radius_m", as_written(sphere.w)},
          {"views", views}};
}

}  // namespace

Chain make_chain(const Stand& stand, std::vector<MeshLevel> reductions, Impostor impostor, glm::vec3 distances_m) {
  const std::array ends_m{distances_m.x / 2, distances_m.x, distances_m.y, distances_m.z};
  const std::array names{"source", "level_0", "level_1", "level_2"};
  size_t next = ends_m.size() - 1 - reductions.size();
  Chain chain{.impostor = std::move(impostor)};
  chain.steps.push_back({names.at(std::min<size_t>(next, 1)), {expand_tree(stand.prototype)}, ends_m.at(next)});
  for (MeshLevel& reduction : reductions) {
    ++next;
    chain.steps.push_back({names.at(next), std::move(reduction), ends_m.at(next)});
  }
  return chain;
}

Json export_chain(const Stand& stand, const Chain& chain, const FileSink& write) {
  Json levels = Json::array();
  for (const auto& [name, level, end_m] : chain.steps) {
    levels.push_back(export_level(name, stand.prototype, level.meshes, level.cards.mesh, level.cards.atlas, write));
    levels.back()["ends_px_per_m"] = as_written(px_per_m_at(end_m, stand.bounds));
  }
  return {{"levels", levels}, {"impostor", export_impostor(chain.impostor, write)}};
}

}  // namespace forestlod::cells_impostors
