#pragma once

#include <span>

#include "core/render/ledger.hpp"
#include "core/vk/device.hpp"

namespace forestlod::vk {

/// Vulkan has no empty buffers.
inline constexpr size_t least_buffer_bytes = 4;

enum class Access { device, host_writes, host_reads };

struct Buffer {
  /// Usable for anything.
  Buffer(const Device& device, size_t size, Access access);

  VkBuffer handle() const { return owned.get(); }
  void bind_as_vertices(VkCommandBuffer commands, uint32_t slot) const;
  /// For the two host kinds, whose memory is coherent.
  template <class T>
  std::span<T> mapped() const {
    return {static_cast<T*>(memory), bytes / sizeof(T)};
  }

  Owned<VkBuffer> owned;
  size_t bytes = 0;
  void* memory = nullptr;
  /// For GLSL's buffer references.
  glm::uvec2 address{0};
  Ledger::Charge charge;
};

struct DeviceImage {
  DeviceImage(const Device& device, VkFormat format, glm::ivec2 size, uint32_t mips, VkImageUsageFlags usage,
              int samples = 1);

  /// Also orders all later work after all earlier work on the image.
  void transition(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const;

  VkImageSubresourceRange range;
  Owned<VkImage> image;
  Owned<VkImageView> view;
};

/// Copies one whole mip.
VkBufferImageCopy copy_region(size_t buffer_offset, uint32_t mip, glm::ivec2 size);

}  // namespace forestlod::vk
