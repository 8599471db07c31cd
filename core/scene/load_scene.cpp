#include "core/scene/load_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/scene/heightmap.hpp"
#include "core/scene/load_model.hpp"
#include "core/scene/planting.hpp"

namespace forestlod {
namespace {

Stand imported_stand(const TreeSpec& tree, const NoteSink& note, const Cache& disk, size_t most_joints) {
  LoadedModel loaded = load_model(tree, disk, most_joints);
  for (const std::string& line : loaded.notes) note(line);
  return std::move(loaded.stand);
}

std::vector<Stand> grown_stands(const TreeSpec& tree, int seed, PrototypeCache& prototypes, size_t most_joints) {
  // A tree at a given position keeps its prototype however many others there are.
  const Planting& planting = tree.planting;
  const int count =
      planting.positions.empty() ? std::max(tree.count, planting.all.prototype.value_or(0) + 1) : tree.prototypes;
  TreeSpec grown{tree.source, count, tree.grade, tree.prototypes, tree.height_m};
  if (tree.evergreen) std::get<Species>(grown.source).leaf.seasons.evergreen = *tree.evergreen;
  return prototypes.stands(grown, seed, most_joints);
}

/// Its bounds, sway and shade stay those of the whole tree, so that the scene compares with the one that has wood.
void leave_out_wood(Stand& stand) {
  Prototype& prototype = stand.prototype;
  prototype.wood.clear();
  for (Prototype& level : stand.authored_levels) level.wood.clear();
  // The bark's textures would count toward every technique's memory.
  const auto is_wood = [](const Material& material) { return material.tissue == Tissue::wood; };
  for (Mesh& leaf : prototype.base_leaves) {
    leaf.material -=
        static_cast<uint32_t>(std::ranges::count_if(std::span(prototype.materials).first(leaf.material), is_wood));
  }
  std::erase_if(prototype.materials, is_wood);
  stand.digest = digest_of(stand.digest, std::string("leaves_only"));
}

void require_leaves(std::span<const Stand> stands, const SceneSpec& spec, size_t entry) {
  for (const Stand& stand : stands) {
    if (!stand.prototype.leaves.empty()) continue;
    throw InputError(fmt::format(R"({}: trees[{}]: {} has no leaves, so "leaves_only" would leave nothing of it; )"
                                 R"(remove the tree or that key)",
                                 spec.source, entry, stand.prototype.name));
  }
}

std::optional<Heightmap> heightmap_of(const TerrainSpec& terrain, const NoteSink& note) {
  if (!terrain.heightmap) return std::nullopt;
  Heightmap map = terrain.height_range_m && terrain.size_m
                      ? read_png_heightmap(*terrain.heightmap, *terrain.size_m, *terrain.height_range_m)
                      : read_ascii_grid(*terrain.heightmap);
  if (terrain.corner_m) map.centre_m = (*terrain.corner_m + map.size_m() / 2.0) * glm::dvec2(1, -1);
  const size_t filled = fill_holes(map.altitudes_m);
  note(fmt::format("{}: height 0 is its lowest altitude, {} m; {} cells without data were filled from those around",
                   terrain.heightmap->filename().string(), std::ranges::min(map.altitudes_m.pixels), filled));
  return map;
}

/// The middle of the rectangle that holds every tree of the stem maps, or 0 if there are none.
glm::dvec2 stem_maps_middle_m(const SceneSpec& spec) {
  glm::dvec2 low(std::numeric_limits<double>::max());
  glm::dvec2 high = -low;
  for (const TreeSpec& tree : spec.trees) {
    if (!tree.planting.stem_map) continue;
    for (const Position& position : tree.planting.positions) {
      low = glm::min(low, {position.x, position.z});
      high = glm::max(high, {position.x, position.z});
    }
  }
  return (low + high) / 2.0;
}

/// Where the scene file's coordinates lie on the plan and in the world.
class Survey {
 public:
  /// Checks all that it can before any tree is grown.
  Survey(const SceneSpec& spec, const NoteSink& note) : spec_(spec), map_(heightmap_of(spec.terrain, note)) {
    const TransformSpec& given = spec.transform;
    // The plan is about a heightmap's middle whatever the origin, so that the origin moves the forest and no more.
    origin_m_ = map_ ? map_->centre_m : given.origin_m.value_or(stem_maps_middle_m(spec));
    if (!map_ && !given.origin_m && origin_m_ != glm::dvec2(0)) {
      note(fmt::format("the origin is the middle of the stem map, {:.2f} east and {:.2f} north", origin_m_.x,
                       -origin_m_.y));
    }
    const Transform from_origin(given.move_m, given.turn_deg, given.scale);
    transform_ = {from_origin.to_world(origin_m_ - given.origin_m.value_or(origin_m_)), given.turn_deg, given.scale};
    for (size_t entry = 0; entry < spec.trees.size(); ++entry) {
      const std::vector<Position>& positions = spec.trees[entry].planting.positions;
      for (size_t index = 0; index < positions.size(); ++index) add(positions[index], entry, index);
      if ((positions.empty() || spec.terrain.hills.relief_m > 0) && !in_reach({0, 0})) {
        throw InputError(fmt::format(R"({}: transform: it moves the forest over {} m from the origin; to bring far )"
                                     R"(coordinates near, give a point among them as "origin_m")",
                                     spec.source, world_reach_m));
      }
    }
  }

  glm::dvec2 origin_m() const { return origin_m_; }

  glm::vec2 planted_size_m(std::span<const PlantingOrder> orders) const {
    const std::optional<float> given_m = spec_.terrain.size_m;
    if (map_) return glm::min(glm::vec2(map_->size_m()), given_m.value_or(std::numeric_limits<float>::max()));
    const float wooded = spec_.ecology ? 1 - spec_.ecology->clearings : 1;
    return glm::vec2(given_m.value_or(natural_size_m(orders) / std::sqrt(wooded)));
  }

  Terrain take_terrain(glm::vec2 planted_m) {
    const TerrainSpec& terrain = spec_.terrain;
    const auto triangles = static_cast<size_t>(terrain.triangles);
    if (map_) return {heightmap_landform(*std::move(map_)), triangles, transform_};
    if (terrain.hills.relief_m == 0) return Terrain(transform_);
    const glm::vec2 size_m = glm::max(planted_m, glm::vec2(2.0 * positions_reach_m_));
    return {hill_landform(terrain.hills, size_m, static_cast<uint32_t>(spec_.seed)), triangles, transform_};
  }

 private:
  bool in_reach(glm::dvec2 plan) const { return glm::length(transform_.to_world(plan)) <= world_reach_m; }

  void add(const Position& position, size_t entry, size_t index) {
    const glm::dvec2 plan = glm::dvec2(position.x, position.z) - origin_m_;
    const std::optional<StemSource>& table = spec_.trees[entry].planting.stem_map;
    const auto fail = [&](std::string_view problem) {
      throw InputError(
          table ? fmt::format("{}: the tree at {}, {} {}", table->file.string(), position.x, -position.z, problem)
                : fmt::format("{}: trees[{}].positions[{}]: [{}, {}] {}", spec_.source, entry, index, position.x,
                              position.z, problem));
    };
    if (map_ && glm::any(glm::greaterThan(glm::abs(plan), map_->size_m() / 2.0))) {
      const glm::dvec2 low = origin_m_ - map_->size_m() / 2.0;
      const glm::dvec2 high = origin_m_ + map_->size_m() / 2.0;
      fail(fmt::format("is off the heightmap, which has x from {:.1f} to {:.1f} and {} from {:.1f} to {:.1f}{}", low.x,
                       high.x, table ? "y" : "z, minus the northing,", table ? -high.y : low.y, table ? -low.y : high.y,
                       spec_.terrain.has_coordinates() ? "" : R"(; place it with the terrain's "corner_m")"));
    }
    if (!in_reach(plan) && table && !spec_.transform.origin_m) {
      fail(fmt::format("is over {} m from the middle of the trees; look for a row with wrong coordinates, such as 0, 0",
                       world_reach_m));
    }
    if (!in_reach(plan)) {
      fail(fmt::format(R"(ends over {} m from the origin; give a point near it as "transform": {{"origin_m": [x, z]}})",
                       world_reach_m));
    }
    positions_reach_m_ = glm::max(positions_reach_m_, glm::abs(plan));
  }

  const SceneSpec& spec_;
  std::optional<Heightmap> map_;
  glm::dvec2 origin_m_{0};
  Transform transform_;
  glm::dvec2 positions_reach_m_{0};
};

}  // namespace

void add_bodies(Bodies bodies, Scene& scene) {
  scene.bodies = std::move(bodies);
  for (uint32_t pose = 0; Stand& stand : scene.stands) {
    stand.hinges = Hinges(stand.prototype);
    for (Tree& tree : stand.trees) tree.pose = ++pose;
  }
}

Scene load_scene(const SceneSpec& spec, const NoteSink& note, PrototypeCache& prototypes, const Progress& progress) {
  std::ranges::for_each(spec.notes, note);
  Survey survey(spec, note);
  std::vector<std::string> notes;
  Bodies bodies = make_bodies(spec.bodies, notes);
  std::ranges::for_each(notes, note);
  const size_t most_joints = bodies.empty() ? max_joints : max_pushed_joints;
  std::vector<std::vector<Stand>> stands_by_entry;
  std::vector<PlantingOrder> orders;
  stands_by_entry.reserve(spec.trees.size());
  for (const TreeSpec& tree : spec.trees) {
    if (std::holds_alternative<Species>(tree.source)) {
      stands_by_entry.push_back(grown_stands(tree, spec.seed, prototypes, most_joints));
    } else {
      stands_by_entry.emplace_back().push_back(imported_stand(tree, note, prototypes.disk(), most_joints));
    }
    if (spec.leaves_only) require_leaves(stands_by_entry.back(), spec, orders.size());
    orders.push_back({stands_by_entry.back(), static_cast<size_t>(tree.count), tree.planting});
    // The planting counts as one more entry.
    progress(static_cast<double>(orders.size()) / static_cast<double>(spec.trees.size() + 1));
  }

  const glm::vec2 size_m = survey.planted_size_m(orders);
  Scene scene{.name = spec.name, .environment = spec.environment, .terrain = survey.take_terrain(size_m)};
  try {
    plant(orders, {scene.terrain, size_m, survey.origin_m(), spec.ecology}, static_cast<uint32_t>(spec.seed));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", spec.source, error.what()));
  }
  for (std::vector<Stand>& stands : stands_by_entry) {
    for (Stand& stand : stands) {
      if (!stand.trees.empty()) scene.stands.push_back(std::move(stand));
    }
  }
  scene.canopy = map_canopy(scene.stands, spec.canopy_texel_m);
  if (spec.leaves_only) std::ranges::for_each(scene.stands, leave_out_wood);
  if (!bodies.empty()) add_bodies(std::move(bodies), scene);
  return scene;
}

Scene load_scene(const SceneSpec& spec, const NoteSink& note, const Cache& disk) {
  PrototypeCache prototypes(disk);
  return load_scene(spec, note, prototypes);
}

}  // namespace forestlod
