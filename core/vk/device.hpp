#pragma once

#include <functional>

#include "core/base/cache.hpp"
#include "core/vk/instance.hpp"

struct VmaAllocator_T;

namespace forestlod::vk {

inline constexpr uint32_t push_constant_bytes = 128;

/// A Vulkan 1.3 device with one queue. All programs share its one layout: core/render/bindings.hpp, pushed.
class Device {
 public:
  /// The usable devices, in the order that `index` counts.
  static std::vector<DeviceInfo> list();

  /// `cache` keeps compiled shaders.
  Device(size_t index, bool validate, Cache cache);

  VkDevice handle() const { return device_.get(); }
  const Adapter& adapter() const { return adapter_; }
  const DeviceInfo& info() const { return adapter_.info; }
  const Cache& cache() const { return cache_; }
  VmaAllocator_T* allocator() const { return allocator_.get(); }
  VkPipelineLayout layout() const { return layout_.get(); }

  /// One batch is recorded at a time: begin, record, submit.
  VkCommandBuffer begin();
  void submit();
  /// Until at most this many batches are unfinished. Also throws what validation has found.
  void wait(size_t batches_left = 0);
  void run(const std::function<void(VkCommandBuffer)>& record);

  PFN_vkCmdPushDescriptorSetKHR push_descriptors = nullptr;
  /// Null without mesh shaders.
  PFN_vkCmdDrawMeshTasksIndirectEXT draw_mesh_tasks_indirect = nullptr;

 private:
  struct Batch {
    Owned<VkCommandPool> pool;
    VkCommandBuffer commands = nullptr;
    Owned<VkFence> fence;
  };

  Batch make_batch() const;
  void make_layout();

  Instance instance_;
  Cache cache_;
  Adapter adapter_;
  Owned<VkDevice> device_;
  VkQueue queue_ = nullptr;
  Owned<VmaAllocator_T*> allocator_;
  /// The first `submitted_` are with the device, oldest first. The next is the one being recorded.
  std::vector<Batch> batches_;
  size_t submitted_ = 0;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
};

VkDescriptorType descriptor_type_of(uint32_t binding);

/// Orders all later work, and the host's reads after `wait`, after all earlier work.
void barrier(VkCommandBuffer commands);

}  // namespace forestlod::vk
