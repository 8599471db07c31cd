#pragma once

#include <algorithm>

#include "core/render/bindings.hpp"
#include "core/render/push_table.hpp"
#include "core/vk/drawer.hpp"

namespace forestlod::vk {

/// A PushTable on the device.
class Pushes {
 public:
  /// `factory` must outlive it.
  Pushes(Factory& factory, PushTable table) : factory_(factory), table_(std::move(table)) {}

  const PushTable& table() const { return table_; }

  /// Call it in `update`, and before drawing.
  void follow(const View& view) {
    if (!table_.follow(view)) return;
    const std::span<const uint32_t> words = table_.words();
    if (!buffer_ || buffer_->bytes < words.size_bytes()) {
      buffer_.reset();
      buffer_ = factory_.working_buffer(words.size() * 5 / 4 * sizeof(uint32_t), Access::host_writes);
    }
    std::ranges::copy(words, buffer_->mapped<uint32_t>().begin());
  }

  /// It binds nothing where the table is not needed.
  Binding binding() const {
    return buffer_ ? Binding(binding::pushes, *buffer_) : Binding(binding::pushes, VkDescriptorImageInfo());
  }

 private:
  Factory& factory_;
  PushTable table_;
  std::optional<Buffer> buffer_;
};

}  // namespace forestlod::vk
