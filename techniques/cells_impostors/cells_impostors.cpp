#include "techniques/cells_impostors/cells_impostors.hpp"

#include <bit>
#include <nlohmann/json.hpp>

#include "core/bake/quad_mesh.hpp"
#include "core/gl/baked_part.hpp"
#include "core/lod/level_choice.hpp"
#include "techniques/cells_impostors/chain.hpp"

namespace forestlod::cells_impostors {
namespace {

Mesh unit_quad() {
  Mesh mesh;
  append_quad({}, 0, mesh);
  return mesh;
}

class CellsImpostors final : public Technique, public gl::Uploadable, public Exportable {
 public:
  Params params() override {
    return drawing_.after({
        {"lod_scale", &lod_scale_, {0.01, 100}, "Multiplies the distances at which levels end"},
        {"lod_distances_m",
         &distances_m_,
         {1, 10'000},
         "Where the three mesh levels end, for a 15 m tree at 1080 lines over 40 degrees",
         Order::ascending},
        {"cap_distances",
         &cap_distances_,
         {},
         "No lens, frame or tree moves a switch farther out than its stated distance"},
        {"leaves",
         Choice(&reduction_.leaves, leaf_reduction_names),
         {},
         "Bake clusters of leaves onto cards, or keep the outermost of each and enlarge it"},
        {"crossed_cards",
         &reduction_.crossed_cards,
         {},
         "Make every tree's last mesh level a few big crossed cards over its limbs"},
        {"impostor_end_m",
         &impostor_end_m_,
         {0, 100'000},
         "Where trees stop being drawn, scaled as the other distances are; 0 is never"},
        {"impostor_shadows", &impostor_shadows_, {}, "Whether impostors cast shadows"},
        {"impostor_dome", Choice(&layout_.dome, view_dome_names), {}, "The directions that impostors are baked from"},
        {"far_impostor_ratio",
         &far_impostor_ratio_,
         {1, 1000},
         "How many times farther than their start impostors read one view a pixel"},
        {"impostor_views", &layout_.views, {4, 16}, "Views along each edge of an impostor's grid"},
        {"impostor_size_px", &layout_.size_px, {16, 256}, "Longer side of a view; rounded up to a power of two"},
    });
  }
  Api api() const override { return Api::gl; }

  void build(const Scene& scene, const BuildContext& context) override {
    scene_ = &scene;
    ImpostorLayout layout = layout_;
    layout.size_px = static_cast<int>(std::bit_ceil(static_cast<unsigned>(layout.size_px)));
    auto reductions = context.build_stands(
        scene, "mesh_levels", digest_of(reduction_), [&](const Stand& stand) { return reduce_tree(stand, reduction_); },
        BuildContext::Step::minor);
    auto impostors = context.build_stands(scene, "impostor", digest_of(layout),
                                          [&](const Stand& stand) { return bake_impostor(stand, layout); });
    chains_.resize(scene.stands.size());
    parallel_for(chains_.size(), [&](size_t index) {
      const Stand& stand = scene.stands[index];
      chains_[index] = make_chain(stand, std::move(reductions[index]), std::move(impostors[index]),
                                  distances_m_ * distance_scale(stand));
    });
  }

  std::unique_ptr<gl::Drawer> upload(gl::Factory& factory) const override {
    std::vector<gl::LevelChain> drawn(chains_.size());
    for (size_t stand = 0; stand < drawn.size(); ++stand)
      drawn[stand] = drawn_chain(scene_->stands[stand], chains_[stand]);
    return make_instanced_drawer(factory, *scene_, drawn, drawing_);
  }

  std::vector<NamedAtlas> atlases(size_t stand) const override {
    std::vector<NamedAtlas> all{{"impostor", &chains_[stand].impostor.atlas}};
    for (const Chain::Step& step : chains_[stand].steps) all.push_back({step.name, &step.level.cards.atlas});
    return all;
  }

  Json export_stand(size_t stand, const FileSink& write) const override {
    return export_chain(scene_->stands[stand], chains_[stand], write);
  }

 private:
  float distance_scale(const Stand& stand) const { return lod_scale_ * stand.prototype.lods.distance_scale; }

  gl::LevelChain drawn_chain(const Stand& stand, const Chain& chain) const {
    gl::LevelChain drawn;
    std::vector<gl::Level>& levels = drawn.levels;
    for (const auto& [name, level, end_m] : chain.steps) {
      levels.push_back({name, gl::material_parts(stand.prototype, level.meshes), px_per_m_at(end_m, stand.bounds)});
      levels.back().parts.push_back(gl::baked_part(level.cards.mesh, level.cards.atlas));
    }
    const float start = levels.back().ends_px_per_m;
    levels.push_back({"near_impostor", {impostor_part(chain.impostor, "NEAR")}, start / far_impostor_ratio_});
    levels.push_back({"far_impostor", {impostor_part(chain.impostor, "FAR")}});
    if (impostor_end_m_ > 0) {
      const float end = px_per_m_at(impostor_end_m_ * distance_scale(stand), stand.bounds);
      for (gl::Level& level : levels) level.ends_px_per_m = std::max(level.ends_px_per_m, end);
      levels.push_back({"not_drawn"});
    }
    if (cap_distances_) drawn.most_px_at_1m = px_per_m_at(1, stand.bounds);
    return drawn;
  }

  gl::LevelPart impostor_part(const Impostor& impostor, const char* variant) const {
    Defines defines = layer_defines(impostor.atlas);
    defines.insert(defines.end(), {"VIEWS " + std::to_string(layout_.views), variant});
    if (layout_.dome == ViewDome::sphere) defines.emplace_back("SPHERE");
    return {.mesh = &quad_,
            .program = {.geometry = "shaders/cells_impostors/impostor.vert",
                        .surface = "shaders/cells_impostors/impostor_surface.glsl",
                        .defines = std::move(defines)},
            .textures = gl::atlas_textures(impostor.atlas),
            .block = std::as_bytes(std::span(impostor.block)),
            .casts_shadows = impostor_shadows_};
  }

  float lod_scale_ = 1;
  glm::vec3 distances_m_ = default_distances_m;
  bool cap_distances_ = false;
  Reduction reduction_;
  float impostor_end_m_ = 0;
  bool impostor_shadows_ = true;
  float far_impostor_ratio_ = 2;
  ImpostorLayout layout_;
  gl::InstancedSettings drawing_;

  const Scene* scene_ = nullptr;
  std::vector<Chain> chains_;
  Mesh quad_ = unit_quad();
};

}  // namespace
}  // namespace forestlod::cells_impostors

forestlod::TechniqueInfo forestlod::cells_impostors_technique() {
  return {.name = "cells_impostors",
          .summary = "Cells of instances, three mesh levels and octahedral impostors, with dithered fades",
          .quality_setting = "lod_scale",
          .quality_sweep = {0.25, 0.5, 1, 2, 4},
          .make = make_technique<cells_impostors::CellsImpostors>};
}
