#include <algorithm>

#include "core/render/bindings.hpp"
#include "core/vk/pushes.hpp"
#include "techniques/full/batches.hpp"

namespace forestlod::full {
namespace {

class VulkanDrawer final : public vk::Drawer {
 public:
  VulkanDrawer(vk::Factory& factory, const Forest& forest)
      : pushes_(factory, PushTable(*forest.scene)),
        batches_(upload_batches(factory, forest, pushes_.table(), vk::Access::host_writes)) {}

  void update(const View& view) override { pushes_.follow(view); }

  void draw(vk::Frame& frame, const View& view) override {
    pushes_.follow(view);
    for (auto& batch : batches_) {
      find_visible(batch.stand, view, pushes_.table(), batch.visible);
      std::ranges::copy(batch.visible, batch.table.mapped<Tree>().subspan(batch.first_row(view)).begin());
    }
    const auto begin = [&](std::string_view name, PassKind kind) { frame.begin_pass(name, kind, Raster::vertex); };
    draw_passes(batches_, view, begin, [&](const auto& batch, const auto& part) {
      frame.use(part.program);
      frame.bind({{binding::crown, batch.buffers.crown},
                  {binding::pose, batch.buffers.pose},
                  pushes_.binding(),
                  {binding::albedo, part.albedo},
                  {binding::normal, part.normal}});
      batch.table.bind_as_vertices(frame.commands(), 1);
      part.mesh.bind(frame.commands());
      vkCmdDrawIndexed(frame.commands(), part.mesh.index_count, static_cast<uint32_t>(batch.visible.size()), 0, 0,
                       static_cast<uint32_t>(batch.first_row(view)));
    });
  }

 private:
  vk::Pushes pushes_;
  std::vector<Batch<vk::Factory>> batches_;
};

}  // namespace

std::unique_ptr<vk::Drawer> make_drawer(vk::Factory& factory, const Forest& forest) {
  return std::make_unique<VulkanDrawer>(factory, forest);
}

}  // namespace forestlod::full
