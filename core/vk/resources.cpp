#include "core/vk/resources.hpp"

#include <vma/vk_mem_alloc.h>

#include <bit>

namespace forestlod::vk {
namespace {

VkExtent3D extent_of(glm::ivec2 size) { return {static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y), 1}; }

}  // namespace

Buffer::Buffer(const Device& device, size_t size, Access access) : bytes(size) {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = std::max(size, least_buffer_bytes),
                                .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                         VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                         VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                         VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  VmaAllocationCreateInfo placement{.usage = VMA_MEMORY_USAGE_AUTO};
  if (access != Access::device) {
    placement.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT;
    placement.flags |= access == Access::host_reads ? VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT
                                                    : VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT;
    placement.requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  }
  VkBuffer buffer{};
  VmaAllocation allocation{};
  VmaAllocationInfo placed{};
  VmaAllocator allocator = device.allocator();
  check(vmaCreateBuffer(allocator, &info, &placement, &buffer, &allocation, &placed));
  owned = {buffer, [=](VkBuffer handle) { vmaDestroyBuffer(allocator, handle, allocation); }};
  memory = placed.pMappedData;
  const VkBufferDeviceAddressInfo whole{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer};
  address = std::bit_cast<glm::uvec2>(vkGetBufferDeviceAddress(device.handle(), &whole));
}

void Buffer::bind_as_vertices(VkCommandBuffer commands, uint32_t slot) const {
  VkBuffer buffer = handle();
  const VkDeviceSize offset = 0;
  vkCmdBindVertexBuffers(commands, slot, 1, &buffer, &offset);
}

DeviceImage::DeviceImage(const Device& device, VkFormat format, glm::ivec2 size, uint32_t mips, VkImageUsageFlags usage,
                         int samples)
    : range{format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, mips, 0, 1} {
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = extent_of(size),
                               .mipLevels = mips,
                               .arrayLayers = 1,
                               .samples = static_cast<VkSampleCountFlagBits>(samples),
                               .usage = usage};
  const VmaAllocationCreateInfo placement{.usage = VMA_MEMORY_USAGE_AUTO};
  VkImage handle{};
  VmaAllocation allocation{};
  VmaAllocator allocator = device.allocator();
  check(vmaCreateImage(allocator, &info, &placement, &handle, &allocation, nullptr));
  image = {handle, [=](VkImage owned) { vmaDestroyImage(allocator, owned, allocation); }};
  view = create(device.handle(), vkCreateImageView, vkDestroyImageView,
                {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                 .image = handle,
                 .viewType = VK_IMAGE_VIEW_TYPE_2D,
                 .format = format,
                 .subresourceRange = range});
}

void DeviceImage::transition(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const {
  const VkImageMemoryBarrier2 change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                     .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                     .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                     .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                     .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                                     .oldLayout = from,
                                     .newLayout = to,
                                     .image = image.get(),
                                     .subresourceRange = range};
  const VkDependencyInfo info{
      .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &change};
  vkCmdPipelineBarrier2(commands, &info);
}

VkBufferImageCopy copy_region(size_t buffer_offset, uint32_t mip, glm::ivec2 size) {
  return {.bufferOffset = buffer_offset,
          .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1},
          .imageExtent = extent_of(size)};
}

}  // namespace forestlod::vk
