#include "techniques/broadleaf/drawer.hpp"
#include "techniques/broadleaf/following.hpp"

#include <algorithm>
#include <ranges>

namespace forestlod::broadleaf {
namespace {

template <class T>
uint append(std::vector<T>& all, const std::vector<T>& more) {
  const auto first = static_cast<uint>(all.size());
  all.insert(all.end(), more.begin(), more.end());
  return first;
}

ProgramSpec quad_program(Defines defines, Raster raster) {
  const ProgramSpec spec{
      "shaders/broadleaf/walk.mesh", "shaders/broadleaf/quad_surface.glsl", VertexInput::none,
      raster == Raster::mesh ? vk::traversal_defines(raster, std::move(defines)) : std::move(defines)};
  return raster == Raster::mesh ? spec : vk::patch_program(spec, "shaders/broadleaf/quad_patch.glsl", raster);
}

/// How many of the largest chunk of that material one mesh workgroup holds; 0 if there is none.
uint32_t chunks_a_group(std::span<const Chunk> chunks, uint32_t material) {
  glm::uvec2 most(0);
  for (const Chunk& chunk : chunks) {
    if (chunk.material == material)
      most = glm::max(most, {chunk.vertices_triangles & 65535, chunk.vertices_triangles >> 16});
  }
  return most.y == 0 ? 0 : std::min(glsl::patch_vertices / most.x, glsl::patch_triangles / most.y);
}

}  // namespace

/// Of all stands, in the order of their bindings.
struct Drawer::Arrays {
  std::vector<PackedLeaf> leaves;
  std::vector<LeafStyle> styles;
  std::vector<BaseLeaf> bases;
  std::vector<Chunk> chunks;
  std::vector<uint32_t> hinges;
};

Drawer::Drawer(vk::Factory& factory, const Built& built, const DrawSettings& settings)
    : TraversingDrawer(factory, *built.scene, settings.traversal),
      pushes_(factory, PushTable(*built.scene,
                                 [&built](uint32_t stand, const TreePose& pose) {
                                   return follow_leaves(built.forests[stand], built.scene->stands[stand].hinges, pose);
                                 })),
      top_height_(std::ranges::max_element(built.forests, {}, &LodForest::root_height)->root_height),
      trees_program_(factory.compute_program("shaders/broadleaf/trees.comp", walk_defines())),
      wood_program_(factory.compute_program("shaders/broadleaf/wood.comp", walk_defines())) {
  while (queues().size() < first_wood_queue + vk::phases) queues().add();
  if (raster() == Raster::vertex) {
    walk_programs_ = {factory.compute_program("shaders/broadleaf/walk.comp", walk_defines()),
                      factory.compute_program("shaders/broadleaf/walk.comp", walk_defines({"ONE_LEAF"}))};
  }
  Arrays arrays;
  std::vector<const vk::ClusterGeometry*> woods;
  for (size_t stand = 0; stand < built.forests.size(); ++stand) {
    const LodForest& forest = built.forests[stand];
    if (raster() == Raster::mesh || stand == 0) walk_queues_.push_back(add_queues_by_height(top_height_));
    add_row(factory, forest, built.woods[stand], settings, arrays);
    if (pushes_.table().needed()) {
      for (const uint32_t leaf : forest.references.sources)
        arrays.hinges.push_back(built.scene->stands[stand].hinges.of_leaves[leaf]);
    }
    add_leaf_parts(factory, built.scene->stands[stand].prototype, forest.references);
    add_quads(factory, forest.atlas);
    woods.push_back(&built.woods[stand].geometry);
    add_to(sizes_, "leaf_geometry_bytes",
           static_cast<double>(forest.references.bytes() + std::span(forest.nodes).size_bytes()));
  }
  wood_.emplace(factory, queues(), *built.scene, woods,
                vk::ClusterDrawing{raster(), pushes_.table().with_pushes({"FADES"})});
  bindings_ = {wood_->rows(), wood_->clusters()};
  const auto bind = [&]<class T>(uint32_t slot, const std::vector<T>& values) {
    bindings_.emplace_back(slot, buffers_.emplace_back(factory.constant_buffer<T>(values)));
  };
  bind(binding::stands, rows_);
  bind(binding::first_array, arrays.leaves);
  bind(binding::first_array + 1, arrays.styles);
  bind(binding::first_array + 2, arrays.bases);
  bind(binding::first_array + 3, arrays.chunks);
  bind(binding::first_array + 4, arrays.hinges);
}

uint32_t Drawer::add_queues_by_height(uint32_t top) {
  const uint32_t first = queues().size();
  for (uint32_t height = 0; height <= top; ++height) queues().add_phases();
  return first;
}

void Drawer::add_row(vk::Factory& factory, const LodForest& forest, const Wood& wood, const DrawSettings& settings,
                     Arrays& arrays) {
  const auto address_of = [&]<class T>(const std::vector<T>& values) {
    return buffers_.emplace_back(factory.constant_buffer<T>(values)).address;
  };
  const LeafReferences& references = forest.references;
  rows_.push_back(
      {.tree_sphere = {forest.bounds.centre, forest.bounds.radius},
       .grid_corner = references.grid.corner,
       .least_scale = references.least_scale,
       .grid_step = references.grid.step,
       .scale_octaves = references.scale_octaves,
       .nodes = address_of(forest.nodes),
       .chunk_vertices = address_of(references.chunks.vertices),
       .chunk_triangles = address_of(references.chunks.triangles),
       .wood_spheres = address_of(wood.spheres),
       .first_leaf = append(arrays.leaves, references.leaves),
       .first_style = append(arrays.styles, references.styles),
       .first_base = append(arrays.bases, references.bases),
       .first_chunk = append(arrays.chunks, references.chunks.chunks),
       .node_count = static_cast<uint>(forest.nodes.size()),
       .root_count = forest.root_count,
       .root_height = forest.root_height,
       .cell_texels = forest.atlas.cells.empty() ? 1 : static_cast<uint>(forest.atlas.cells.front().z),
       .first_walk_queue = walk_queues_.back(),
       .first_quad_queue = raster() == Raster::vertex ? add_queues_by_height(forest.root_height) : walk_queues_.back(),
       .first_leaf_queue = queues().size(),
       .wood_level_count = static_cast<uint>(wood.levels.size()),
       .threshold_px = settings.threshold_px,
       .fade_octaves = std::log2(1 + settings.fade_band),
       .wood_error_px = settings.threshold_px * settings.wood_tolerance});
  float* next_gain = std::begin(rows_.back().gains);
  for (const LevelGains& gains : forest.gains | std::views::take(max_gain_heights)) {
    next_gain = std::ranges::copy(gains.sparse, std::ranges::copy(gains.in_leaf, next_gain).out).out;
  }
  std::ranges::copy(wood.levels, std::begin(rows_.back().wood_levels));
  rows_.back().subdivision = static_cast<uint>(settings.subdivision);
}

void Drawer::add_quads(vk::Factory& factory, const Atlas& atlas) {
  Defines merged = pushes_.table().with_pushes(layer_defines(atlas));
  Defines single = pushes_.table().with_pushes({"ONE_LEAF"});
  for (Defines* defines : {&merged, &single}) {
    if (!atlas.depth.mips.empty()) defines->emplace_back("DEPTH_OFFSET");
  }
  quads_.push_back({&factory.program(quad_program(merged, raster())), &factory.program(quad_program(single, raster())),
                    factory.texture(atlas.albedo), factory.texture(atlas.normal), factory.texture(atlas.depth),
                    factory.features().seasons ? factory.texture(atlas.leaves_left) : VkDescriptorImageInfo()});
}

void Drawer::add_leaf_parts(vk::Factory& factory, const Prototype& prototype, const LeafReferences& references) {
  const bool bulges = std::ranges::any_of(references.bases, [](const BaseLeaf& base) { return base.bulge > 0; });
  for (uint32_t index = 0; const Material& material : prototype.materials) {
    const uint32_t per_group = chunks_a_group(references.chunks.chunks, index++);
    for (const bool subdivided : {false, true}) {
      const uint32_t first_queue = queues().add_phases(subdivided ? 1 : std::max(per_group, 1U));
      if (per_group == 0 || (subdivided && !bulges)) continue;
      ProgramSpec spec = vk::patch_program(material_program(material), "shaders/broadleaf/leaf_patch.glsl", raster());
      spec.defines = pushes_.table().with_pushes(spec.defines);
      spec.defines.emplace_back("FADES");
      if (subdivided) spec.defines.emplace_back("SUBDIVIDED");
      leaf_parts_.push_back({static_cast<uint32_t>(rows_.size() - 1), first_queue, factory.material(material, spec)});
    }
  }
}

std::vector<vk::Binding> Drawer::bindings() const {
  std::vector<vk::Binding> all = bindings_;
  all.push_back(pushes_.binding());
  return all;
}

void Drawer::traverse(vk::Sweep& sweep) {
  const uint32_t phase = sweep.pass.phase;
  sweep.dispatch("trees", trees_program_, phase == 0 ? glsl::all_trees : deferred_trees);
  sweep.dispatch("trees", wood_program_, first_wood_queue + phase);
  if (raster() == Raster::mesh) return;
  for (uint32_t height = top_height_ + 1; height-- > 0;) {
    sweep.dispatch("walk", walk_programs_.at(height == 0 ? 1 : 0), walk_queues_.front() + vk::phases * height + phase);
  }
}

void Drawer::draw_quads(vk::Sweep& sweep, uint32_t height) const {
  // On the mesh path each height reads what the last wrote, so it needs a pass of its own.
  if (raster() == Raster::mesh || height <= 1) sweep.begin_pass(height > 0 ? "merged quads" : "leaf quads");
  for (uint32_t stand = 0; stand < rows_.size(); ++stand) {
    if (rows_[stand].root_count == 0 || height > rows_[stand].root_height) continue;
    const Quads& own = quads_[stand];
    sweep.draw(rows_[stand].first_quad_queue + vk::phases * height, stand, height == 0 ? *own.single : *own.merged,
               {{binding::albedo, own.albedo},
                {binding::normal, own.normal},
                {binding::depth, own.depth},
                {binding::leaves_left, own.leaves_left}});
  }
}

void Drawer::draw_whole_leaves(vk::Sweep& sweep) const {
  sweep.begin_pass("whole leaves");
  for (const LeafPart& part : leaf_parts_) {
    sweep.draw(part.first_queue, part.stand, *part.material.program,
               {{binding::albedo, part.material.albedo}, {binding::normal, part.material.normal}});
  }
}

/// Nearest first, so that the depth test rejects most, wherever the walk has already ended.
void Drawer::rasterise(vk::Sweep& sweep) {
  sweep.begin_pass("wood");
  wood_->draw(sweep);
  if (raster() == Raster::vertex) {
    draw_whole_leaves(sweep);
    for (uint32_t height = 0; height <= top_height_; ++height) draw_quads(sweep, height);
  } else {
    for (uint32_t height = top_height_ + 1; height-- > 0;) draw_quads(sweep, height);
    draw_whole_leaves(sweep);
  }
}

Statistics Drawer::statistics() const {
  Statistics statistics{{"quads_visited"},
                        {"whole_leaf_parts"},
                        {"wood_clusters", static_cast<double>(wood_->drawn_in(0) + wood_->drawn_in(1))}};
  for (const uint32_t first : walk_queues_) {
    for (uint32_t height = 0; height <= top_height_; ++height)
      statistics[0].value += queues().length_in_phases(first + vk::phases * height);
  }
  for (const LeafPart& part : leaf_parts_) statistics[1].value += queues().length_in_phases(part.first_queue);
  append(statistics, sizes_);
  return statistics;
}

std::vector<glsl::Item> Drawer::visited(uint32_t height) const {
  std::vector<glsl::Item> items;
  for (const uint32_t first : walk_queues_) {
    for (uint32_t phase = 0; phase < vk::phases; ++phase)
      append(items, queues().read(first + vk::phases * height + phase));
  }
  return items;
}

}  // namespace forestlod::broadleaf
