#include "core/vk/bodies.hpp"

#include "core/render/bindings.hpp"

namespace forestlod::vk {

BodyMeshes::BodyMeshes(Factory& factory, const Bodies& bodies)
    : mesh_(factory.mesh(bodies.joined(), 0)),
      limbs_(factory.working_buffer(bodies.limb_count * sizeof(Rigid), Access::host_writes)) {}

void BodyMeshes::draw(Frame& frame, const Stir& stir) const {
  std::ranges::copy(stir.limbs, limbs_.mapped<Rigid>().begin());
  frame.bind({{binding::limbs, limbs_}});
  mesh_.bind(frame.commands());
  vkCmdDrawIndexed(frame.commands(), mesh_.index_count, 1, 0, 0, 0);
}

}  // namespace forestlod::vk
