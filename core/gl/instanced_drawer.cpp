#include "core/gl/instanced_drawer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "core/base/error.hpp"
#include "core/gl/culler.hpp"
#include "core/render/bindings.hpp"
#include "core/render/packed_mesh.hpp"

namespace forestlod::gl {
namespace {

constexpr std::array<std::string_view, 2> culling_names{"cpu", "gpu"};

struct UploadedPart {
  MeshBuffers mesh;
  /// For settled trees, and for fading ones.
  std::array<Program*, 2> programs;
  /// Bindings, with what goes there.
  std::vector<std::pair<uint32_t, GLuint>> textures;
  Buffer block;
  bool in_depth_prepass = false;
  bool casts_shadows = true;
};

/// One part for one batch.
struct Call {
  const UploadedPart* part;
  uint32_t stand;
  uint32_t level;
  bool fading;
  uint32_t index_count;
};

UploadedPart upload_part(Factory& factory, const LevelPart& part, int level, bool depth_prepass) {
  if (part.block.size() > most_storage_bytes()) {
    throw Unsupported(fmt::format("a level needs a storage buffer of {} bytes, and this device's hold {}",
                                  part.block.size(), most_storage_bytes()));
  }
  ProgramSpec fading = part.program;
  fading.defines.emplace_back("FADES");
  UploadedPart uploaded{factory.mesh(*part.mesh, level), {&factory.program(part.program), &factory.program(fading)}};
  for (const auto& [binding, texture, needed_by] : part.textures) {
    if (texture->mips.empty() || (needed_by != nullptr && !(factory.features().*needed_by))) continue;
    uploaded.textures.emplace_back(binding, factory.texture(*texture));
  }
  if (!part.block.empty()) uploaded.block = factory.constant_buffer(part.block);
  uploaded.in_depth_prepass = depth_prepass && part.in_depth_prepass;
  uploaded.casts_shadows = part.casts_shadows;
  return uploaded;
}

glsl::LevelRule rule_of(const Stand& stand, const LevelChain& chain, float hysteresis) {
  std::vector<float> ends_px_per_m(chain.levels.size() - 1);
  for (size_t level = 0; level < ends_px_per_m.size(); ++level)
    ends_px_per_m[level] = chain.levels[level].ends_px_per_m;
  return level_rule(stand, ends_px_per_m, hysteresis, chain.most_px_at_1m);
}

class InstancedDrawer final : public Drawer {
 public:
  InstancedDrawer(Factory& factory, const Scene& scene, std::span<const LevelChain> chains,
                  const InstancedSettings& settings)
      : clock_(settings.fade_time_s), tree_count_(scene.tree_count()) {
    CulledForest forest{scene};
    for (uint32_t stand = 0; stand < chains.size(); ++stand) {
      forest.rules.push_back(rule_of(scene.stands[stand], chains[stand], settings.hysteresis));
      upload_stand(factory, scene.stands[stand], chains[stand], settings);
    }
    // The levels that end soonest are nearest, so they come first.
    std::ranges::stable_sort(calls_, {}, [&](const Call& call) {
      const float end_px = size_m(scene.stands[call.stand].bounds) * forest.rules[call.stand].ends_px_per_m[call.level];
      return std::pair(-std::round(end_px), call.fading);
    });
    for (const Call& call : calls_) {
      forest.draws.push_back({call.stand, batch_of(call.level, call.fading), call.index_count});
    }
    culler_ = settings.culling == Culling::gpu ? make_gpu_culler(factory, forest)
                                               : make_cell_culler(factory, std::move(forest), settings.cell_size_m);
  }

  void update(const View& view) override {
    culler_->update(clock_.step_to({view.camera.eye, view.focal_px(), view.time_s, view.cut}));
  }

  void draw(Frame& frame, const View& view) override {
    const std::span<const Rows> commands = culler_->cull(frame, view);
    const auto draw_pass = [&](std::string_view name, PassKind kind, bool drawn_twice) {
      bool begun = false;
      for (size_t index = 0; index < calls_.size(); ++index) {
        const UploadedPart& part = *calls_[index].part;
        if (commands[index].count == 0 || (view.cascade && !part.casts_shadows)) continue;
        if ((part.in_depth_prepass && view.allows_depth_prepass()) != drawn_twice) continue;
        if (!std::exchange(begun, true)) frame.begin_pass(name, kind);
        issue(frame, calls_[index], commands[index]);
      }
    };
    draw_pass("depth pre-pass", PassKind::depth_only, true);
    draw_pass("trees", PassKind::lit, false);
    draw_pass("trees", PassKind::lit_after_depth, true);
  }

  Statistics statistics() const override {
    Statistics all{{"trees", static_cast<double>(tree_count_)}};
    std::ranges::move(culler_->statistics(), std::back_inserter(all));
    add_to(all, "trees_fading", 0);
    const std::vector<uint32_t> rows = culler_->visible_rows();
    for (size_t stand = 0; stand < stands_.size(); ++stand) {
      for (uint32_t level = 0; const std::string& name : stands_[stand].level_names) {
        const auto rows_of = [&](bool fading) { return rows[stand * max_batches + batch_of(level, fading)]; };
        add_to(all, "instances_" + name, rows_of(false) + rows_of(true));
        add_to(all, "trees_fading", rows_of(true) / 2.0);
        ++level;
      }
    }
    return all;
  }

 private:
  struct UploadedStand {
    const StandBuffers* buffers;
    std::vector<std::string> level_names;
  };

  void upload_stand(Factory& factory, const Stand& stand, const LevelChain& chain, const InstancedSettings& settings) {
    const auto index = static_cast<uint32_t>(stands_.size());
    stands_.push_back({&factory.stand(stand)});
    std::map<const Mesh*, const UploadedPart*> shared;
    for (uint32_t number = 0; const Level& level : chain.levels) {
      stands_.back().level_names.push_back(level.name);
      for (const LevelPart& part : level.parts) {
        const auto index_count = static_cast<uint32_t>(3 * part.first_triangles.value_or(part.mesh->triangles()));
        if (index_count == 0) continue;
        const UploadedPart*& uploaded = shared[part.mesh];
        if (uploaded == nullptr || !part.first_triangles) {
          uploaded = &parts_.emplace_back(upload_part(factory, part, static_cast<int>(number), settings.depth_prepass));
        }
        calls_.push_back({uploaded, index, number, false, index_count});
        if (settings.fade_time_s > 0) calls_.push_back({uploaded, index, number, true, index_count});
      }
      ++number;
    }
  }

  void issue(Frame& frame, const Call& call, Rows commands) const {
    const UploadedPart& part = *call.part;
    frame.use(*part.programs[call.fading ? 1 : 0]);
    part.mesh.bind();
    glBindVertexBuffer(1, culler_->table(call.stand).name, 0, vertex_buffer_strides[1]);
    stands_[call.stand].buffers->bind();
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding::first_storage, part.block.name);
    for (const auto& [binding, texture] : part.textures) glBindTextureUnit(binding, texture);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const auto* offset = reinterpret_cast<const void*>(commands.first * sizeof(Command));
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, offset, static_cast<GLsizei>(commands.count), 0);
  }

  LodClock clock_;
  size_t tree_count_;
  std::vector<UploadedStand> stands_;
  std::deque<UploadedPart> parts_;
  std::vector<Call> calls_;
  std::unique_ptr<Culler> culler_;
};

}  // namespace

std::vector<LevelPart> material_parts(const Prototype& prototype, std::span<const Mesh> meshes) {
  std::vector<LevelPart> parts;
  for (const Mesh& mesh : meshes) {
    const Material& material = prototype.materials[mesh.material];
    parts.push_back(
        {.mesh = &mesh,
         .program = material_program(material),
         .textures = {{binding::albedo, &material.albedo}, {binding::normal, &material.normal, &Features::normal_maps}},
         .in_depth_prepass = material.cutout || material.tissue == Tissue::leaf});
  }
  return parts;
}

Params InstancedSettings::after(Params own) {
  own.insert(own.end(),
             {{"culling",
               Choice(&culling, culling_names),
               {},
               "Choose levels and cull by cells on the host, or tree by tree in a compute shader"},
              {"cell_size_m", &cell_size_m, {4, 256}, "Edge of a culling cell, for trees of 15 m; it scales with them"},
              {"hysteresis",
               &hysteresis,
               {0, 0.5},
               "How far past a switch a tree keeps its level, as a share of the distance"},
              {"fade_time_s", &fade_time_s, {0, 10}, "How long a change of level takes; 0 switches at once"},
              {"depth_prepass", &depth_prepass, {}, "Draw the meshes' depth first, so that each pixel is lit once"}});
  return own;
}

std::unique_ptr<Drawer> make_instanced_drawer(Factory& factory, const Scene& scene, std::span<const LevelChain> chains,
                                              const InstancedSettings& settings) {
  return std::make_unique<InstancedDrawer>(factory, scene, chains, settings);
}

}  // namespace forestlod::gl
