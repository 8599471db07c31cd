#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/base/error.hpp"
#include "core/gl/culler.hpp"
#include "core/scene/scene_spec.hpp"

namespace forestlod::gl {
namespace {

// As shaders/common/cull_trees.comp has them.
constexpr size_t group_size = 64;
static_assert(tree_count_range.high <= 65'535 * group_size, "OpenGL promises no more workgroups than this");
namespace slot {
enum : GLuint { stands = 2, trees, states, batches, table, commands };
constexpr GLuint first_commands = table;
}  // namespace slot

struct StandData {
  glsl::LevelRule rule;
  glsl::Crown crown;
};

struct TreeState {
  glsl::Fade fade;
  uint32_t stand;
  uint32_t visible;
};

Object program_for(const char* step) {
  return link_compute_program(shader_text({"shaders/common/cull_trees.comp"}, {step}));
}

void bind(GLuint number, const Buffer& buffer) { glBindBufferBase(GL_SHADER_STORAGE_BUFFER, number, buffer.name); }

void dispatch(GLuint program, size_t threads) {
  glUseProgram(program);
  glDispatchCompute(static_cast<GLuint>((threads + group_size - 1) / group_size), 1, 1);
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

class GpuCuller final : public Culler {
 public:
  GpuCuller(Factory& factory, const CulledForest& forest)
      : tree_count_(forest.scene.tree_count()), batch_count_(forest.scene.stands.size() * max_batches) {
    const size_t most_bytes = most_storage_bytes();
    const size_t table_bytes = 2 * tree_count_ * sizeof(Tree);
    if (table_bytes > most_bytes) {
      throw Unsupported(fmt::format(
          "culling {} trees on the GPU needs a buffer of {} bytes, and this device's hold {}; set culling to cpu",
          tree_count_, table_bytes, most_bytes));
    }
    table_ = factory.working_buffer(table_bytes);
    batches_ = factory.working_buffer((1 + 2 * batch_count_) * sizeof(uint32_t));
    upload_trees(factory, forest);
    upload_commands(factory, forest.draws);
  }

  void update(const LodStep& step) override {
    const LodCamera& camera = step.camera;
    glProgramUniform4f(choose_, 0, camera.eye.x, camera.eye.y, camera.eye.z, camera.focal_px);
    glProgramUniform2f(choose_, 1, step.fade_step, camera.cut ? 1 : 0);
    bind_trees();
    dispatch(choose_, tree_count_);
  }

  std::span<const Rows> cull(Frame& frame, const View& /*view*/) override {
    frame.begin_pass("culling", PassKind::depth_only);
    glClearNamedBufferData(batches_.name, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    bind_trees();
    dispatch(count_, tree_count_);
    bind(slot::first_commands, first_commands_);
    bind(slot::commands, commands_);
    dispatch(place_, batch_count_);
    bind(slot::table, table_);
    dispatch(scatter_, tree_count_);
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands_.name);
    return commands_by_draw_;
  }

  const Buffer& table(uint32_t /*stand*/) const override { return table_; }

  std::vector<uint32_t> visible_rows() const override {
    std::vector<Rows> batches(batch_count_);
    const auto bytes = static_cast<GLsizeiptr>(std::span(batches).size_bytes());
    // A driver may move a buffer that the host reads into host memory, where every later frame's atomics would be slow.
    const Object copy = Object::create(glCreateBuffers, glDeleteBuffers);
    glNamedBufferStorage(copy, bytes, nullptr, GL_CLIENT_STORAGE_BIT | GL_MAP_READ_BIT);
    glCopyNamedBufferSubData(batches_.name, copy, sizeof(uint32_t), 0, bytes);
    glGetNamedBufferSubData(copy, 0, bytes, batches.data());
    std::vector<uint32_t> counts(batch_count_);
    std::ranges::transform(batches, counts.begin(), &Rows::count);
    return counts;
  }

 private:
  void bind_trees() const {
    bind(slot::stands, stands_);
    bind(slot::trees, trees_);
    bind(slot::states, states_);
    bind(slot::batches, batches_);
  }

  void upload_trees(Factory& factory, const CulledForest& forest) {
    std::vector<StandData> stands;
    std::vector<Tree> trees;
    std::vector<TreeState> states;
    for (const Stand& stand : forest.scene.stands) {
      trees.insert(trees.end(), stand.trees.begin(), stand.trees.end());
      states.resize(trees.size(), {.stand = static_cast<uint32_t>(stands.size())});
      stands.push_back({forest.rules[stands.size()], stand.crown});
    }
    stands_ = factory.constant_buffer<StandData>(stands);
    trees_ = factory.constant_buffer<Tree>(trees);
    states_ = factory.working_buffer(std::span(states).size_bytes());
    states_.write<TreeState>(0, states);
  }

  /// A command for each draw, sorted by batch.
  void upload_commands(Factory& factory, std::span<const BatchDraw> draws) {
    std::vector<uint32_t> firsts(batch_count_ + 1);
    const auto batch_in_all = [](const BatchDraw& draw) { return size_t{draw.stand} * max_batches + draw.batch; };
    for (const BatchDraw& draw : draws) ++firsts[batch_in_all(draw)];
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    std::vector<Command> commands(draws.size());
    for (const BatchDraw& draw : draws) {
      commands_by_draw_.push_back({--firsts[batch_in_all(draw)], 1});
      commands[commands_by_draw_.back().first].index_count = draw.index_count;
    }
    first_commands_ = factory.constant_buffer<uint32_t>(firsts);
    commands_ = factory.working_buffer(std::span(commands).size_bytes());
    commands_.write<Command>(0, commands);
  }

  size_t tree_count_;
  size_t batch_count_;
  Object choose_ = program_for("CHOOSE");
  Object count_ = program_for("COUNT");
  Object place_ = program_for("PLACE");
  Object scatter_ = program_for("SCATTER");
  Buffer stands_;
  Buffer trees_;
  Buffer states_;
  Buffer batches_;
  Buffer table_;
  Buffer first_commands_;
  Buffer commands_;
  std::vector<Rows> commands_by_draw_;
};

}  // namespace

size_t most_storage_bytes() {
  GLint64 bytes = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
  return static_cast<size_t>(bytes);
}

std::unique_ptr<Culler> make_gpu_culler(Factory& factory, const CulledForest& forest) {
  return std::make_unique<GpuCuller>(factory, forest);
}

}  // namespace forestlod::gl
