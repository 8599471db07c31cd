#include "techniques/authored/authored.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/gl/instanced_drawer.hpp"
#include "core/lod/level_choice.hpp"

namespace forestlod {
namespace {

/// Level 0 is the prototype.
const Prototype& level_of(const Stand& stand, size_t level) {
  return level == 0 ? stand.prototype : stand.authored_levels[level - 1];
}

class Authored final : public Technique, public gl::Uploadable {
 public:
  Params params() override {
    return drawing_.after({
        {"lod_scale", &lod_scale_, {0.01, 100}, "Multiplies the distances at which levels end"},
        {"first_distance_m",
         &first_distance_m_,
         {1, 10'000},
         "Where the finest level ends, for a 15 m tree at 1080 lines over 40 degrees"},
        {"distance_ratio", &distance_ratio_, {1, 10}, "How many times farther each later level ends"},
    });
  }
  Api api() const override { return Api::gl; }

  void build(const Scene& scene, const BuildContext& context) override {
    for (const Stand& stand : scene.stands) {
      if (!stand.authored_levels.empty()) continue;
      throw Unsupported(fmt::format(
          "{} has no LODs of its own; authored draws a model's nodes or files that are named _LOD0, _LOD1 and so on",
          stand.prototype.name));
    }
    scene_ = &scene;
    meshes_.assign(scene.stands.size(), {});
    parallel_for(meshes_.size(), context.progress, [&](size_t index) {
      const Stand& stand = scene.stands[index];
      for (size_t level = 0; level <= stand.authored_levels.size(); ++level)
        meshes_[index].push_back(expand_tree(level_of(stand, level)));
    });
  }

  std::unique_ptr<gl::Drawer> upload(gl::Factory& factory) const override {
    std::vector<gl::LevelChain> chains(meshes_.size());
    for (size_t index = 0; index < chains.size(); ++index) {
      const Stand& stand = scene_->stands[index];
      float end_m = first_distance_m_ * lod_scale_;
      for (size_t level = 0; level < meshes_[index].size(); ++level) {
        chains[index].levels.push_back({fmt::format("level_{}", level),
                                        gl::material_parts(level_of(stand, level), meshes_[index][level]),
                                        px_per_m_at(end_m, stand.bounds)});
        end_m *= distance_ratio_;
      }
    }
    return make_instanced_drawer(factory, *scene_, chains, drawing_);
  }

 private:
  float lod_scale_ = 1;
  float first_distance_m_ = 35;
  float distance_ratio_ = 2;
  gl::InstancedSettings drawing_;

  const Scene* scene_ = nullptr;
  /// By stand, then by level.
  std::vector<std::vector<std::vector<Mesh>>> meshes_;
};

}  // namespace

TechniqueInfo authored_technique() {
  return {.name = "authored",
          .summary = "A model's own LODs, as its maker left them, with dithered fades",
          .quality_setting = "lod_scale",
          .quality_sweep = {0.25, 0.5, 1, 2, 4},
          .make = make_technique<Authored>,
          .needs_authored_levels = true};
}

}  // namespace forestlod
