#include "techniques/stochastic_pruning/stochastic_pruning.hpp"

#include <nlohmann/json.hpp>

#include "core/image/mipmaps.hpp"
#include "core/lod/wood_levels.hpp"
#include "techniques/stochastic_pruning/gpu_leaves.hpp"

namespace forestlod::stochastic_pruning {
namespace {

/// As shaders/stochastic_pruning/cut.glsl has it.
constexpr GLuint lod_block_binding = 3;

/// Wood has levels that fade. Leaves follow the camera at once, so the two are chosen apart.
class PruningDrawer final : public gl::Drawer {
 public:
  PruningDrawer(gl::Factory& factory, std::unique_ptr<gl::Drawer> leaves, std::unique_ptr<gl::Drawer> wood,
                float leaf_px)
      : lod_block_(factory.working_buffer(sizeof(glm::vec4))),
        leaves_(std::move(leaves)),
        wood_(std::move(wood)),
        leaf_px_(leaf_px) {}

  void update(const View& view) override {
    const glm::vec4 eye_and_cut_rad(view.camera.eye, leaf_px_ / view.focal_px());
    lod_block_.write(0, std::span(&eye_and_cut_rad, 1));
    leaves_->update(view);
    wood_->update(view);
  }

  void draw(gl::Frame& frame, const View& view) override {
    glBindBufferBase(GL_UNIFORM_BUFFER, lod_block_binding, lod_block_.name);
    // The leaves hide most of the wood.
    leaves_->draw(frame, view);
    wood_->draw(frame, view);
  }

  Statistics statistics() const override {
    Statistics all = wood_->statistics();
    for (const auto& [name, value] : leaves_->statistics()) {
      if (name.starts_with("instances_") || name == "tables_rebuilt") add_to(all, name, value);
    }
    return all;
  }

 private:
  gl::Buffer lod_block_;
  std::unique_ptr<gl::Drawer> leaves_;
  std::unique_ptr<gl::Drawer> wood_;
  float leaf_px_;
};

class StochasticPruning final : public Technique, public gl::Uploadable, public Exportable {
 public:
  Params params() override {
    return drawing_.after({
        {"leaf_px", &leaf_px_, {0.01, 100}, "Leaves are pruned and enlarged so that they stay this wide on screen"},
        {"wood_tolerance", &wood_tolerance_, {0.001, 10}, "The wood's error on screen, as a share of leaf_px"},
        {"min_leaves", &pruning_.min_leaves, {32, 1'000'000}, "Pruning stops when about this many leaves are left"},
        {"keep_contrast", &keep_contrast_, {}, "Pull the survivors' colours and normals toward their means"},
        {"calibrate", &pruning_.calibrate, {}, "Draw enlarged leaves together until they hide what the crown does"},
        {"max_area_lost",
         &pruning_.max_area_lost,
         {0, 0.9},
         "The share of the leaves' area that calibration may give up first"},
    });
  }
  Api api() const override { return Api::gl; }

  void build(const Scene& scene, const BuildContext& context) override {
    scene_ = &scene;
    wood_ = context.build_stands(
        scene, "wood_chain", {}, [](const Stand& stand) { return wood_chain(stand.prototype.wood); },
        BuildContext::Step::minor);
    crowns_ = context.build_stands(scene, "pruned_crown",
                                   digest_of(pruning_.min_leaves, pruning_.calibrate, pruning_.max_area_lost),
                                   [&](const Stand& stand) { return prune_crown(stand, pruning_); });
    gpu_leaves_ = std::vector<std::optional<GpuLeaves>>(crowns_.size());
    parallel_for(crowns_.size(),
                 [&](size_t stand) { gpu_leaves_[stand].emplace(scene.stands[stand].prototype, crowns_[stand]); });
  }

  std::unique_ptr<gl::Drawer> upload(gl::Factory& factory) const override {
    std::vector<gl::LevelChain> leaves;
    std::vector<gl::LevelChain> wood(crowns_.size());
    for (size_t stand = 0; stand < crowns_.size(); ++stand) {
      leaves.push_back(gpu_leaves_[stand]->chain(leaf_px_, keep_contrast_));
      for (size_t level = 0; level < wood_[stand].size(); ++level) {
        wood[stand].levels.push_back({"wood_" + std::to_string(level),
                                      gl::material_parts(scene_->stands[stand].prototype, wood_[stand][level].meshes),
                                      leaf_px_ / wood_end_cut_m(stand, level)});
      }
    }
    gl::InstancedSettings at_once = drawing_;
    at_once.hysteresis = at_once.fade_time_s = 0;
    return std::make_unique<PruningDrawer>(factory, make_instanced_drawer(factory, *scene_, leaves, at_once),
                                           make_instanced_drawer(factory, *scene_, wood, drawing_), leaf_px_);
  }

  /// The source, then a level each time that the cut doubles and saves a third of the triangles or more.
  Json export_stand(size_t stand, const FileSink& write) const override {
    const Prototype& prototype = scene_->stands[stand].prototype;
    Prototype painted{.name = prototype.name, .materials = prototype.materials};
    painted.materials.push_back({"pruned leaves", opaque_texture(Image8(1, 1, Rgba8(255)), Wrap::clamp), Tissue::leaf});
    Json levels = Json::array();
    size_t most_triangles = std::numeric_limits<size_t>::max();
    for (const float cut_m : exported_cuts_m(stand)) {
      std::vector<Mesh> meshes = meshes_at(stand, cut_m);
      const size_t triangles = count_triangles(meshes);
      if (triangles == 0 || triangles > most_triangles) continue;
      most_triangles = triangles * 2 / 3;
      if (!levels.empty()) levels.back()["ends_px_per_m"] = as_written(leaf_px_ / cut_m);
      const std::string file = "level_" + std::to_string(levels.size()) + ".glb";
      write(file, level_glb(painted, std::move(meshes), {}, {}));
      levels.push_back({{"file", file}, {"triangles", triangles}, {"ends_px_per_m", 0}});
    }
    return {{"levels", levels}};
  }

 private:
  float wood_end_cut_m(size_t stand, size_t level) const {
    if (level + 1 == wood_[stand].size()) return std::numeric_limits<float>::infinity();
    return std::max(wood_[stand][level + 1].error_m, 1e-6F) / wood_tolerance_;
  }

  /// Down to a tree that is about two leaves wide.
  std::vector<float> exported_cuts_m(size_t stand) const {
    std::vector<float> cuts_m{0};
    for (int octave = -11; octave <= 0; ++octave)
      cuts_m.push_back(std::ldexp(scene_->stands[stand].bounds.sphere.radius, octave));
    return cuts_m;
  }

  std::vector<Mesh> meshes_at(size_t stand, float cut_m) const {
    size_t level = 0;
    while (cut_m > wood_end_cut_m(stand, level)) ++level;
    std::vector<Mesh> meshes = wood_[stand][level].meshes;
    std::ranges::move(leaves_at(crowns_[stand], cut_m, keep_contrast_), std::back_inserter(meshes));
    return meshes;
  }

  float leaf_px_ = 2.5F;
  float wood_tolerance_ = 0.6F;
  bool keep_contrast_ = true;
  PruningSettings pruning_;
  gl::InstancedSettings drawing_;

  const Scene* scene_ = nullptr;
  std::vector<std::vector<WoodLevel>> wood_;
  std::vector<PrunedCrown> crowns_;
  std::vector<std::optional<GpuLeaves>> gpu_leaves_;
};

}  // namespace
}  // namespace forestlod::stochastic_pruning

forestlod::TechniqueInfo forestlod::stochastic_pruning_technique() {
  return {.name = "stochastic_pruning",
          .summary = "A random share of the leaves, enlarged to keep their area, with no levels to switch between",
          .quality_setting = "leaf_px",
          .quality_sweep = {1.5, 2.5, 4, 6.5, 10},
          .make = make_technique<stochastic_pruning::StochasticPruning>};
}
