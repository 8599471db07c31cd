#include "techniques/broadleaf/broadleaf.hpp"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "techniques/broadleaf/drawer.hpp"
#include "techniques/broadleaf/export.hpp"

namespace forestlod::broadleaf {
namespace {

class Broadleaf final : public Technique, public vk::Uploadable, public Exportable {
 public:
  Params params() override {
    return drawing_.traversal.after(
        {{"threshold_px", &drawing_.threshold_px, {1, 512}, "A quad whose two edges sum to more on screen is refined"},
         {"fade_band", &drawing_.fade_band, {0, 1}, "How much a level grows on screen while it fades into the next"},
         {"wood_tolerance", &drawing_.wood_tolerance, {0, 1}, "The wood's error on screen, as a share of threshold_px"},
         {"subdivision",
          &drawing_.subdivision,
          {1, max_subdivision},
          "The most pieces that an edge of a close leaf is cut into; at 1 it keeps the source's outline"},
         {"merge",
          Choice(&forest_.merge, merge_names),
          {},
          "Keep the crown's coverage, or group and fit quads as the talk says"},
         {"fan_out", &forest_.fan_out, {2, 64}, "The most quads that one quad merges"},
         {"orientations", &forest_.orientations, {1, 16}, "Classes of leaf normal; each has a root of its own"},
         {"depth_offset", &forest_.depth_offset, {}, "Bake depth too, and move each pixel of a quad by it"}},
        2);
  }
  Api api() const override { return Api::vulkan; }
  bool draws_interaction() const override { return true; }
  Raster raster() const override { return drawing_.traversal.raster; }

  void build(const Scene& scene, const BuildContext& context) override {
    // A quad is drawn when its two edges sum to under the threshold, so half of it gives about a texel a pixel.
    forest_.cell_texels =
        static_cast<int>(std::clamp(std::bit_ceil(static_cast<unsigned>(drawing_.threshold_px / 2)), 4U, 64U));
    built_.scene = &scene;
    built_.forests = context.build_stands(scene, "broadleaf", digest_of(forest_), [&](const Stand& stand) {
      return build_forest(stand.prototype, stand.bounds, forest_);
    });
    built_.woods = context.build_stands(
        scene, "broadleaf_wood", {}, [](const Stand& stand) { return build_wood(stand.prototype, stand.bounds.box); });
  }

  std::unique_ptr<vk::Drawer> upload(vk::Factory& factory) const override {
    return std::make_unique<Drawer>(factory, built_, drawing_);
  }

  std::vector<NamedAtlas> atlases(size_t stand) const override { return {{"quads", &built_.forests[stand].atlas}}; }

  Json export_stand(size_t stand, const FileSink& write) const override {
    return export_forest(built_.scene->stands[stand].prototype, built_.forests[stand], built_.woods[stand],
                         drawing_.threshold_px, drawing_.threshold_px * drawing_.wood_tolerance, write);
  }

 private:
  ForestSettings forest_;
  DrawSettings drawing_;
  Built built_;
};

}  // namespace
}  // namespace forestlod::broadleaf

forestlod::TechniqueInfo forestlod::broadleaf_technique() {
  return {.name = "broadleaf",
          .summary = "Leaves merged into a hierarchy of baked quads, traversed by mesh shaders",
          .quality_setting = "threshold_px",
          .quality_sweep = {8, 16, 32, 64},
          .make = make_technique<broadleaf::Broadleaf>};
}
