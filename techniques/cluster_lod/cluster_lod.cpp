#include "techniques/cluster_lod/cluster_lod.hpp"

#include <nlohmann/json.hpp>

#include "techniques/cluster_lod/drawer.hpp"

namespace forestlod::cluster_lod {
namespace {

/// A cut of one error all over the tree.
struct UniformCut {
  float error_m;
  std::vector<Mesh> meshes;
};

/// The source, then cuts of at most a quarter of the triangles each, and the coarsest.
std::vector<UniformCut> uniform_cuts(const Hierarchy& hierarchy) {
  const auto triangles_within = [&](float error_m) {
    size_t triangles = 0;
    for (const uint32_t cluster : hierarchy.cut([&](const Node& node) { return node.error_m > error_m; })) {
      triangles += triangle_count_of(hierarchy.geometry.clusters[cluster]);
    }
    return triangles;
  };
  std::vector<std::pair<float, size_t>> steps;
  float tried_m = 0;
  while (tried_m < 2 * hierarchy.nodes.front().bounds.w) {
    const size_t triangles = triangles_within(tried_m);
    if (triangles > 0 && (steps.empty() || triangles < steps.back().second)) steps.emplace_back(tried_m, triangles);
    tried_m = std::max(tried_m * 1.25F, hierarchy.geometry.grid.w);
  }
  std::vector<UniformCut> cuts;
  for (size_t last = 0; const auto& [error_m, triangles] : steps) {
    if (!cuts.empty() && 4 * triangles > last && triangles != steps.back().second) continue;
    cuts.push_back({error_m, hierarchy.meshes_within(error_m)});
    last = triangles;
  }
  return cuts;
}

class ClusterLod final : public Technique, public vk::Uploadable, public Exportable {
 public:
  Params params() override {
    return drawing_.traversal.after(
        {{"error_px", &drawing_.error_px, {0.01, 64}, "The most that a cluster's simplification may show on screen"},
         {"preserve_area", &preserve_area_, {}, "Give the area that simplification takes away to what is left"}},
        raster_names.size());
  }
  Api api() const override { return Api::vulkan; }
  Raster raster() const override { return drawing_.traversal.raster; }

  void build(const Scene& scene, const BuildContext& context) override {
    scene_ = &scene;
    hierarchies_ = context.build_stands(scene, "cluster_lod", digest_of(preserve_area_), [&](const Stand& stand) {
      return build_hierarchy(stand.prototype, stand.bounds.box, preserve_area_);
    });
  }

  std::unique_ptr<vk::Drawer> upload(vk::Factory& factory) const override {
    return make_drawer(factory, *scene_, hierarchies_, drawing_);
  }

  Json export_stand(size_t stand, const FileSink& write) const override {
    std::vector<UniformCut> cuts = uniform_cuts(hierarchies_[stand]);
    Json levels = Json::array();
    for (size_t level = 0; level < cuts.size(); ++level) {
      const std::string file = "level_" + std::to_string(level) + ".glb";
      levels.push_back(
          {{"file", file},
           {"triangles", count_triangles(cuts[level].meshes)},
           {"error_m", as_written(cuts[level].error_m)},
           {"ends_px_per_m", level + 1 < cuts.size() ? as_written(drawing_.error_px / cuts[level + 1].error_m) : 0}});
      write(file, level_glb(scene_->stands[stand].prototype, std::move(cuts[level].meshes), {}, {}));
    }
    return {{"levels", levels}};
  }

 private:
  bool preserve_area_ = true;
  DrawSettings drawing_;

  const Scene* scene_ = nullptr;
  std::vector<Hierarchy> hierarchies_;
};

}  // namespace
}  // namespace forestlod::cluster_lod

forestlod::TechniqueInfo forestlod::cluster_lod_technique() {
  return {.name = "cluster_lod",
          .summary = "A hierarchy of simplified triangle clusters, cut by projected error; a stand-in for Nanite",
          .quality_setting = "error_px",
          .quality_sweep = {0.25, 0.5, 1, 2, 4},
          .make = make_technique<cluster_lod::ClusterLod>};
}
