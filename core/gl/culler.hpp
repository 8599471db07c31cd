#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/gl/drawer.hpp"
#include "core/lod/cells.hpp"
#include "core/scene/scene.hpp"

namespace forestlod::gl {

/// As glMultiDrawElementsIndirect reads it.
struct Command {
  uint32_t index_count;
  uint32_t instance_count;
  uint32_t first_index;
  int32_t base_vertex;
  uint32_t first_instance;
};

/// One mesh, drawn for each visible tree of one batch.
struct BatchDraw {
  uint32_t stand;
  uint32_t batch;
  uint32_t index_count;
};

struct CulledForest {
  const Scene& scene;
  /// One a stand.
  std::vector<glsl::LevelRule> rules;
  std::vector<BatchDraw> draws;
};

/// Picks each tree's levels, and lists the trees that a view may see.
class Culler {
 public:
  virtual ~Culler() = default;

  virtual void update(const LodStep& step) = 0;
  /// Binds an indirect buffer, and returns the commands in it for each of the forest's `draws`.
  virtual std::span<const Rows> cull(Frame& frame, const View& view) = 0;
  /// The instance table that a stand's commands count in.
  virtual const Buffer& table(uint32_t stand) const = 0;

  /// How many rows the last `cull` found for each stand's `max_batches` batches in turn.
  virtual std::vector<uint32_t> visible_rows() const = 0;
  virtual Statistics statistics() const { return {}; }
};

/// The largest storage block that the current context's shaders can read.
size_t most_storage_bytes();

/// On the host, by cells.
std::unique_ptr<Culler> make_cell_culler(Factory& factory, CulledForest forest, float cell_size_m);
/// In compute shaders, a thread a tree. Nothing is read back in a frame.
std::unique_ptr<Culler> make_gpu_culler(Factory& factory, const CulledForest& forest);

}  // namespace forestlod::gl
