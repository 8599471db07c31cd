#include "core/gl/pushes.hpp"
#include "core/render/bindings.hpp"
#include "techniques/full/batches.hpp"

namespace forestlod::full {
namespace {

class GlDrawer final : public gl::Drawer {
 public:
  GlDrawer(gl::Factory& factory, const Forest& forest)
      : pushes_(factory, PushTable(*forest.scene)), batches_(upload_batches(factory, forest, pushes_.table())) {}

  void update(const View& view) override { pushes_.follow(view); }

  void draw(gl::Frame& frame, const View& view) override {
    pushes_.follow(view);
    for (auto& batch : batches_) {
      find_visible(batch.stand, view, pushes_.table(), batch.visible);
      if (!batch.visible.empty()) batch.table.write<Tree>(batch.first_row(view), batch.visible);
    }
    const auto begin = [&](std::string_view name, PassKind kind) { frame.begin_pass(name, kind); };
    draw_passes(batches_, view, begin, [&](const auto& batch, const auto& part) {
      frame.use(part.program);
      batch.buffers.bind();
      glBindTextureUnit(binding::albedo, part.albedo);
      glBindTextureUnit(binding::normal, part.normal);
      part.mesh.draw(batch.table, batch.first_row(view), batch.visible.size());
    });
  }

 private:
  gl::Pushes pushes_;
  std::vector<Batch<gl::Factory>> batches_;
};

}  // namespace

std::unique_ptr<gl::Drawer> make_drawer(gl::Factory& factory, const Forest& forest) {
  return std::make_unique<GlDrawer>(factory, forest);
}

}  // namespace forestlod::full
