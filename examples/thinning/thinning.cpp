// The technique that docs/tutorial.md builds: each level keeps a quarter of the leaves, at twice the size.

#include "thinning.hpp"

#include "core/gl/instanced_drawer.hpp"
#include "core/lod/wood_levels.hpp"

using namespace forestlod;

namespace {

/// The meshes of each level, finest first.
using Levels = std::vector<std::vector<Mesh>>;

Levels thin(const Prototype& tree, int count, bool enlarge) {
  Levels levels{expand_tree(tree)};
  for (int level = 1; level < count; ++level) {
    const size_t stride = size_t{1} << (2 * level);
    std::vector<Leaf> kept;
    for (size_t index = 0; index < tree.leaves.size(); index += stride) {
      Leaf& leaf = kept.emplace_back(tree.leaves[index]);
      if (enlarge) leaf.scale *= static_cast<float>(1 << level);
    }
    levels.push_back(simplify_wood(tree.wood, count_triangles(tree.wood) / stride).meshes);
    std::ranges::move(expand_leaves(tree, kept), std::back_inserter(levels.back()));
  }
  return levels;
}

std::vector<gl::LevelPart> shaded_parts(const Prototype& tree, const std::vector<Mesh>& meshes, float shade) {
  std::vector<gl::LevelPart> parts = gl::material_parts(tree, meshes);
  for (gl::LevelPart& part : parts) {
    part.program.geometry = "shaders/thinning/thinned.vert";
    part.program.defines.push_back("SHADE " + std::to_string(shade));
  }
  return parts;
}

class Thinning final : public Technique, public gl::Uploadable {
 public:
  Params params() override {
    return drawing_.after({
        {"switch_px", &switch_px_, {1, 10'000}, "A tree that is less high than this on screen is thinned"},
        {"levels", &level_count_, {1, 5}, "The source and its thinned copies"},
        {"enlarge", &enlarge_, {}, "Enlarge the leaves that are kept, so that their area is too"},
        {"shade", &shade_, {0.1, 2}, "How bright each level is, against the one before"},
    });
  }

  Api api() const override { return Api::gl; }

  void build(const Scene& scene, const BuildContext& context) override {
    scene_ = &scene;
    levels_ = context.build_stands(scene, "thinning", digest_of(level_count_, enlarge_),
                                   [&](const Stand& stand) { return thin(stand.prototype, level_count_, enlarge_); });
  }

  std::unique_ptr<gl::Drawer> upload(gl::Factory& factory) const override {
    std::vector<gl::LevelChain> chains(levels_.size());
    for (size_t index = 0; index < chains.size(); ++index) {
      const Stand& stand = scene_->stands[index];
      float ends_px_per_m = switch_px_ / stand.bounds.height_m();
      for (const std::vector<Mesh>& meshes : levels_[index]) {
        const std::string name = "level_" + std::to_string(chains[index].levels.size());
        chains[index].levels.push_back({name, shaded_parts(stand.prototype, meshes, shade_), ends_px_per_m});
        ends_px_per_m /= 2;
      }
    }
    return gl::make_instanced_drawer(factory, *scene_, chains, drawing_);
  }

 private:
  float switch_px_ = 200;
  int level_count_ = 3;
  bool enlarge_ = true;
  float shade_ = 1;
  gl::InstancedSettings drawing_;

  const Scene* scene_ = nullptr;
  std::vector<Levels> levels_;
};

}  // namespace

TechniqueInfo thinning_technique() {
  return {.name = "thinning",
          .summary = "A quarter of the leaves at twice the size, level by level",
          .quality_setting = "switch_px",
          .quality_sweep = {100, 200, 400, 800},
          .make = make_technique<Thinning>};
}
