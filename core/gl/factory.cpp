#include "core/gl/factory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/render/bindings.hpp"
#include "core/render/packed_mesh.hpp"

namespace forestlod::gl {

void MeshBuffers::bind() const {
  glBindVertexBuffer(0, vertices.name, 0, vertex_buffer_strides[0]);
  glBindVertexBuffer(2, stalks.name, 0, vertex_buffer_strides[2]);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices.name);
}

void MeshBuffers::draw(const Buffer& table, size_t first_row, size_t count) const {
  bind();
  glBindVertexBuffer(1, table.name, 0, vertex_buffer_strides[1]);
  glDrawElementsInstancedBaseInstance(GL_TRIANGLES, index_count, GL_UNSIGNED_INT, nullptr, static_cast<GLsizei>(count),
                                      static_cast<GLuint>(first_row));
}

void StandBuffers::bind() const {
  glBindBufferBase(GL_UNIFORM_BUFFER, binding::crown, crown.name);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding::pose_on_gl, pose.name);
}

const StandBuffers& Factory::stand(const Stand& stand) {
  const auto found = std::ranges::find(stands_, &stand, &StandBuffers::stand);
  if (found != stands_.end()) return *found;
  return stands_.emplace_back(
      &stand, constant_buffer<glsl::Crown>(std::span(&stand.crown, 1)),
      features_.wind ? working_buffer(stand.sway.branches.size() * sizeof(glsl::Bend)) : Buffer());
}

void Factory::prepare(const View& view) {
  features_.require(view.environment.features());
  if (!view.environment.features().wind) return;
  std::vector<glsl::Bend> bends;
  for (const StandBuffers& buffers : stands_) {
    bends.resize(buffers.stand->sway.branches.size());
    buffers.stand->sway.pose(view.time_s, bends);
    buffers.pose.write<glsl::Bend>(0, bends);
  }
}

Buffer Factory::buffer(MemoryKind kind, size_t bytes, const void* data, GLbitfield flags) {
  Buffer made{Object::create(glCreateBuffers, glDeleteBuffers), bytes, ledger_.charge(kind, bytes)};
  if (bytes > 0) glNamedBufferStorage(made.name, static_cast<GLsizeiptr>(bytes), data, flags);
  return made;
}

MeshBuffers Factory::mesh(const Mesh& mesh, int level) {
  return {constant_buffer<PackedVertex>(pack_vertices(mesh.vertices, level)), constant_buffer<uint32_t>(mesh.indices),
          static_cast<GLsizei>(mesh.indices.size()),
          features_.moves_leaves() && !mesh.stalks.empty() ? constant_buffer<PackedStalk>(pack_stalks(mesh.stalks))
                                                           : Buffer()};
}

GLuint Factory::texture(const Texture& texture) {
  if (texture.mips.empty()) return 0;
  Uploaded& uploaded = textures_[digest_of(texture)];
  if (uploaded.name != 0) return uploaded.name;

  const Image8& finest = texture.mips.front();
  GLint max_size = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_size);
  if (std::max(finest.width, finest.height) > max_size) {
    throw Unsupported(fmt::format("a {} x {} texture is over this device's {}", finest.width, finest.height, max_size));
  }
  uploaded = {Object::create(glCreateTextures, glDeleteTextures, GL_TEXTURE_2D),
              ledger_.charge(&GpuBytes::textures, texture.bytes())};
  const GLuint name = uploaded.name;
  glTextureStorage2D(name, static_cast<GLsizei>(texture.mips.size()),
                     texture.encoding == Encoding::srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, finest.width, finest.height);
  for (GLint level = 0; const Image8& mip : texture.mips) {
    glTextureSubImage2D(name, level++, 0, 0, mip.width, mip.height, GL_RGBA, GL_UNSIGNED_BYTE, mip.pixels.data());
  }
  glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  for (const GLenum axis : {GLenum{GL_TEXTURE_WRAP_S}, GLenum{GL_TEXTURE_WRAP_T}}) {
    glTextureParameteri(name, axis, texture.wrap == Wrap::repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE);
  }
  return name;
}

Program& Factory::program(const ProgramSpec& spec) { return programs_.try_emplace(spec, spec).first->second; }

}  // namespace forestlod::gl
