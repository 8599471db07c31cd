#pragma once

#include "core/gl/factory.hpp"
#include "core/render/bindings.hpp"
#include "core/render/push_table.hpp"

namespace forestlod::gl {

/// A PushTable on the device.
class Pushes {
 public:
  /// `factory` must outlive it.
  Pushes(Factory& factory, PushTable table) : factory_(factory), table_(std::move(table)) {}

  const PushTable& table() const { return table_; }

  /// Call it in `update`, and before drawing. It leaves the table bound.
  void follow(const View& view) {
    if (table_.follow(view)) {
      if (buffer_.bytes < table_.words().size_bytes())
        buffer_ = factory_.working_buffer(table_.words().size_bytes() * 5 / 4);
      buffer_.write(0, table_.words());
    }
    if (table_.needed()) glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding::pushes_on_gl, buffer_.name);
  }

 private:
  Factory& factory_;
  PushTable table_;
  Buffer buffer_;
};

}  // namespace forestlod::gl
