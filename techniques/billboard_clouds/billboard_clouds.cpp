#include "techniques/billboard_clouds/billboard_clouds.hpp"

#include <nlohmann/json.hpp>

#include "core/gl/baked_part.hpp"
#include "techniques/billboard_clouds/cloud.hpp"

namespace forestlod::billboard_clouds {
namespace {

std::string name_of_cloud(size_t index) { return "cloud_" + std::to_string(index + 1); }

gl::Level level_of(const Prototype& prototype, const Cloud& cloud, size_t index) {
  gl::Level level{name_of_cloud(index), gl::material_parts(prototype, cloud.limbs)};
  level.parts.push_back(gl::baked_part(cloud.quads, cloud.atlas));
  return level;
}

/// Each figure of each cloud, as its mean over the prototypes that have that cloud.
Statistics mean_figures(std::span<const std::vector<Cloud>> chains) {
  Statistics means;
  for (const std::vector<Cloud>& clouds : chains) {
    for (size_t index = 0; index < clouds.size(); ++index) {
      const auto sharing = std::ranges::count_if(chains, [&](const auto& other) { return other.size() > index; });
      for (const auto& [name, value] : clouds[index].figures()) {
        add_to(means, name + "_" + name_of_cloud(index), value / static_cast<double>(sharing));
      }
    }
  }
  return means;
}

/// Adds fixed figures to another drawer's statistics.
class DescribedDrawer final : public gl::Drawer {
 public:
  DescribedDrawer(std::unique_ptr<gl::Drawer> drawer, Statistics figures)
      : drawer_(std::move(drawer)), figures_(std::move(figures)) {}

  void update(const View& view) override { drawer_->update(view); }
  void draw(gl::Frame& frame, const View& view) override { drawer_->draw(frame, view); }
  Statistics statistics() const override {
    Statistics all = drawer_->statistics();
    all.insert(all.end(), figures_.begin(), figures_.end());
    return all;
  }

 private:
  std::unique_ptr<gl::Drawer> drawer_;
  Statistics figures_;
};

class BillboardClouds final : public Technique, public gl::Uploadable, public Exportable {
 public:
  Params params() override {
    Params own = baking_.params();
    own.insert(own.begin(), {"tolerance_px",
                             &tolerance_px_,
                             {0.1, 1000},
                             "A tree shows the coarsest cloud whose tolerance covers no more pixels than this"});
    return drawing_.after(std::move(own));
  }
  Api api() const override { return Api::gl; }

  void build(const Scene& scene, const BuildContext& context) override {
    scene_ = &scene;
    clouds_ = context.build_stands(scene, "billboard_clouds", digest_of(baking_),
                                   [&](const Stand& stand) { return bake_clouds(stand, baking_); });
  }

  std::unique_ptr<gl::Drawer> upload(gl::Factory& factory) const override {
    std::vector<std::vector<Mesh>> sources(clouds_.size());
    std::vector<gl::LevelChain> chains(clouds_.size());
    for (size_t stand = 0; stand < chains.size(); ++stand) {
      const Prototype& prototype = scene_->stands[stand].prototype;
      sources[stand] = expand_tree(prototype);
      std::vector<gl::Level>& levels = chains[stand].levels;
      levels.push_back({"source", gl::material_parts(prototype, sources[stand])});
      for (const Cloud& cloud : clouds_[stand]) {
        levels.back().ends_px_per_m = start_px_per_m(cloud);
        levels.push_back(level_of(prototype, cloud, levels.size() - 1));
      }
    }
    return std::make_unique<DescribedDrawer>(make_instanced_drawer(factory, *scene_, chains, drawing_),
                                             mean_figures(clouds_));
  }

  std::vector<NamedAtlas> atlases(size_t stand) const override {
    std::vector<NamedAtlas> all;
    for (const Cloud& cloud : clouds_[stand]) all.push_back({name_of_cloud(all.size()), &cloud.atlas});
    return all;
  }

  Json export_stand(size_t stand, const FileSink& write) const override {
    const Prototype& prototype = scene_->stands[stand].prototype;
    Json levels = Json::array({export_level("source", prototype, expand_tree(prototype), {}, {}, write)});
    for (const Cloud& cloud : clouds_[stand]) {
      levels.back()["ends_px_per_m"] = as_written(start_px_per_m(cloud));
      Json level =
          export_level(name_of_cloud(levels.size() - 1), prototype, cloud.limbs, cloud.quads, cloud.atlas, write);
      level["ends_px_per_m"] = 0;
      for (const auto& [name, value] : cloud.figures()) {
        level[name] = name.ends_with("_m") ? Json(value) : Json(std::lround(value));
      }
      levels.push_back(std::move(level));
    }
    return {{"radius_m", as_written(scene_->stands[stand].bounds.sphere.radius)}, {"levels", levels}};
  }

 private:
  float start_px_per_m(const Cloud& cloud) const { return tolerance_px_ / cloud.tolerance_m; }

  float tolerance_px_ = 12;
  CloudSettings baking_;
  gl::InstancedSettings drawing_{.depth_prepass = false};

  const Scene* scene_ = nullptr;
  std::vector<std::vector<Cloud>> clouds_;
};

}  // namespace
}  // namespace forestlod::billboard_clouds

forestlod::TechniqueInfo forestlod::billboard_clouds_technique() {
  return {.name = "billboard_clouds",
          .summary = "Textured planes fitted to each tree at several tolerances, chosen by size on screen",
          .quality_setting = "tolerance_px",
          .quality_sweep = {8, 12, 16, 32},
          .make = make_technique<billboard_clouds::BillboardClouds>};
}
