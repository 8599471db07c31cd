#include "techniques/full/full.hpp"

#include <algorithm>

#include "techniques/full/drawers.hpp"

namespace forestlod {
namespace {

class Full final : public Technique, public gl::Uploadable, public vk::Uploadable {
 public:
  Params params() override {
    return {
        {"api", Choice(&api_, api_names), {}, "The graphics API that draws it"},
        {"depth_prepass", &forest_.depth_prepass, {}, "Draw the leaves' depth first, so that each pixel is lit once"}};
  }
  Api api() const override { return api_; }
  bool draws_interaction() const override { return true; }

  void build(const Scene& scene, const BuildContext& context) override {
    forest_.scene = &scene;
    forest_.meshes.resize(scene.stands.size());
    parallel_for(scene.stands.size(), context.progress, [&](size_t index) {
      const Stand& stand = scene.stands[index];
      forest_.meshes[index] = expand_tree(stand.prototype, hinged_leaves(stand.prototype, stand.hinges));
    });
  }

  std::unique_ptr<gl::Drawer> upload(gl::Factory& factory) const override { return make_drawer(factory, forest_); }
  std::unique_ptr<vk::Drawer> upload(vk::Factory& factory) const override { return make_drawer(factory, forest_); }

 private:
  Api api_ = Api::gl;
  full::Forest forest_;
};

}  // namespace

void full::find_visible(const Stand& stand, const View& view, const PushTable& pushes, std::vector<Tree>& visible) {
  const glsl::Frustum frustum = view.frustum();
  const float reach_m = stand.sway_reach_m(view.wind());
  visible.clear();
  for (const Tree& tree : stand.trees) {
    const Sphere sphere = stand.sphere_of(tree);
    if (sphere_in_frustum(frustum, sphere.centre, sphere.radius + (reach_m + pushes.reach_m(tree)) * tree.scale))
      visible.push_back(tree);
  }
  std::ranges::stable_sort(visible, {},
                           [&](const Tree& tree) { return glm::distance(tree.position, view.camera.eye); });
}

TechniqueInfo full_technique() {
  return {.name = "full", .summary = "Every triangle, with frustum culling alone", .make = make_technique<Full>};
}

}  // namespace forestlod
