#include "techniques/leaf_splats/leaf_splats.hpp"

#include "techniques/leaf_splats/drawer.hpp"

namespace forestlod::leaf_splats {
namespace {

class LeafSplats final : public Technique, public vk::Uploadable {
 public:
  Params params() override {
    return drawing_.traversal.after(
        {{"splat_px", &drawing_.splat_px, {0.1, 16}, "The largest that a solid splat in the open may be on screen"},
         {"wood_tolerance",
          &drawing_.wood_tolerance,
          {0, 4},
          "The error on screen of wood that is drawn as triangles, as a share of splat_px"},
         {"leaf_splats",
          &building_.leaf_splats,
          {1, 1 << (base_splat_bits - 1)},
          "The most splats of one leaf, rounded down to a power of two; a nearer leaf is drawn as triangles"},
         {"weigh_by_exposure",
          &building_.weigh_by_exposure,
          {},
          "Give what the crown hides fewer splats, and less say in their colour"},
         {"calibrate", &building_.calibrate, {}, "Scale each level's splats to cover what the tree does"},
         {"merge_trees", &merge_trees_, {}, "Let one splat stand for several far trees"}},
        0);
  }
  Api api() const override { return Api::vulkan; }
  Raster raster() const override { return Raster::compute; }

  void build(const Scene& scene, const BuildContext& context) override {
    scene_ = &scene;
    prototypes_ = context.build_stands(scene, "leaf_splats", digest_of(building_),
                                       [&](const Stand& stand) { return build_tree(stand, building_); });
    forest_ = build_forest(scene, prototypes_, merge_trees_);
  }

  std::unique_ptr<vk::Drawer> upload(vk::Factory& factory) const override {
    return make_drawer(factory, *scene_, prototypes_, forest_, drawing_);
  }

 private:
  BuildSettings building_;
  bool merge_trees_ = true;
  DrawSettings drawing_;

  const Scene* scene_ = nullptr;
  std::vector<TreeSplats> prototypes_;
  ForestSplats forest_;
};

}  // namespace
}  // namespace forestlod::leaf_splats

forestlod::TechniqueInfo forestlod::leaf_splats_technique() {
  return {
      .name = "leaf_splats",
      .summary = "One hierarchy from pieces of a leaf to stands of trees, drawn as splats of about a pixel in compute",
      .quality_setting = "splat_px",
      .quality_sweep = {1, 1.4, 2, 2.8, 4},
      .make = make_technique<leaf_splats::LeafSplats>};
}
