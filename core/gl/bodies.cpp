#include "core/gl/bodies.hpp"

#include "core/render/bindings.hpp"

namespace forestlod::gl {

BodyMeshes::BodyMeshes(Factory& factory, const Bodies& bodies)
    : mesh_(factory.mesh(bodies.joined(), 0)), limbs_(factory.working_buffer(bodies.limb_count * sizeof(Rigid))) {}

void BodyMeshes::draw(const Stir& stir) const {
  limbs_.write<Rigid>(0, stir.limbs);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding::limbs, limbs_.name);
  mesh_.bind();
  glDrawElements(GL_TRIANGLES, mesh_.index_count, GL_UNSIGNED_INT, nullptr);
}

}  // namespace forestlod::gl
