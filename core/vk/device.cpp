#include "core/vk/device.hpp"

#include <vma/vk_mem_alloc.h>
#include <algorithm>

#include "core/base/error.hpp"
#include "core/vk/traversal_data.hpp"

namespace forestlod::vk {
namespace {

Adapter adapter_at(const Instance& instance, size_t index) {
  const std::vector<Adapter> adapters = instance.adapters();
  if (index >= adapters.size()) throw Unsupported("there is no Vulkan 1.3 device");
  return adapters[index];
}

Owned<VkDevice> open(const Adapter& adapter) {
  std::vector extensions{VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
  if (adapter.info.mesh_shaders) extensions.push_back(VK_EXT_MESH_SHADER_EXTENSION_NAME);
  VkPhysicalDeviceMeshShaderFeaturesEXT mesh{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT,
                                             .meshShader = VK_TRUE,
                                             .meshShaderQueries = VK_TRUE};
  VkPhysicalDeviceVulkan12Features vulkan12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                            .pNext = adapter.info.mesh_shaders ? &mesh : nullptr,
                                            .shaderBufferInt64Atomics = adapter.compute_raster,
                                            .bufferDeviceAddress = VK_TRUE};
  const VkPhysicalDeviceVulkan13Features vulkan13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                  .pNext = &vulkan12,
                                                  .shaderDemoteToHelperInvocation = VK_TRUE,
                                                  .synchronization2 = VK_TRUE,
                                                  .dynamicRendering = VK_TRUE,
                                                  .maintenance4 = VK_TRUE};
  const VkPhysicalDeviceFeatures features{.fullDrawIndexUint32 = VK_TRUE,
                                          .sampleRateShading = adapter.compute_raster,
                                          .depthClamp = VK_TRUE,
                                          .occlusionQueryPrecise = VK_TRUE,
                                          .pipelineStatisticsQuery = VK_TRUE,
                                          .vertexPipelineStoresAndAtomics = VK_TRUE,
                                          .fragmentStoresAndAtomics = VK_TRUE,
                                          .shaderInt64 = adapter.compute_raster};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = adapter.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &vulkan13,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data(),
                                .pEnabledFeatures = &features};
  VkDevice device{};
  check(vkCreateDevice(adapter.handle, &info, nullptr, &device));
  return {device, [](VkDevice owned) { vkDestroyDevice(owned, nullptr); }};
}

}  // namespace

std::vector<DeviceInfo> Device::list() {
  std::vector<DeviceInfo> infos;
  for (const Adapter& adapter : Instance(false).adapters()) infos.push_back(adapter.info);
  return infos;
}

Device::Device(size_t index, bool validate, Cache cache)
    : instance_(validate), cache_(std::move(cache)), adapter_(adapter_at(instance_, index)), device_(open(adapter_)) {
  vkGetDeviceQueue(handle(), adapter_.queue_family, 0, &queue_);
  push_descriptors =
      reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(vkGetDeviceProcAddr(handle(), "vkCmdPushDescriptorSetKHR"));
  draw_mesh_tasks_indirect = reinterpret_cast<PFN_vkCmdDrawMeshTasksIndirectEXT>(
      vkGetDeviceProcAddr(handle(), "vkCmdDrawMeshTasksIndirectEXT"));

  const VmaAllocatorCreateInfo allocator_info{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                              .physicalDevice = adapter_.handle,
                                              .device = handle(),
                                              .instance = instance_.handle(),
                                              .vulkanApiVersion = VK_API_VERSION_1_3};
  VmaAllocator allocator{};
  check(vmaCreateAllocator(&allocator_info, &allocator));
  allocator_ = {allocator, vmaDestroyAllocator};

  make_layout();
}

void Device::make_layout() {
  std::array<VkDescriptorSetLayoutBinding, binding::vulkan_count> bindings{};
  for (uint32_t index = 0; index < binding::vulkan_count; ++index) {
    bindings.at(index) = {index, descriptor_type_of(index), 1, VK_SHADER_STAGE_ALL};
  }
  set_layout_ = create(handle(), vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                        .bindingCount = binding::vulkan_count,
                        .pBindings = bindings.data()});
  VkDescriptorSetLayout set = set_layout_.get();
  const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, push_constant_bytes};
  layout_ = create(handle(), vkCreatePipelineLayout, vkDestroyPipelineLayout,
                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                    .setLayoutCount = 1,
                    .pSetLayouts = &set,
                    .pushConstantRangeCount = 1,
                    .pPushConstantRanges = &constants});
}

Device::Batch Device::make_batch() const {
  Batch batch;
  batch.pool = create(handle(), vkCreateCommandPool, vkDestroyCommandPool,
                      {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = adapter_.queue_family});
  const VkCommandBufferAllocateInfo commands_info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                  .commandPool = batch.pool.get(),
                                                  .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(handle(), &commands_info, &batch.commands));
  batch.fence = create(handle(), vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  return batch;
}

VkCommandBuffer Device::begin() {
  if (submitted_ == batches_.size()) batches_.push_back(make_batch());
  const Batch& batch = batches_[submitted_];
  check(vkResetCommandPool(handle(), batch.pool.get(), 0));
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(batch.commands, &info));
  return batch.commands;
}

void Device::submit() {
  const Batch& batch = batches_.at(submitted_);
  barrier(batch.commands);
  check(vkEndCommandBuffer(batch.commands));
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &batch.commands};
  check(vkQueueSubmit(queue_, 1, &info, batch.fence.get()));
  ++submitted_;
}

void Device::wait(size_t batches_left) {
  for (; submitted_ > batches_left; --submitted_) {
    VkFence fence = batches_.front().fence.get();
    check(vkWaitForFences(handle(), 1, &fence, VK_TRUE, UINT64_MAX));
    check(vkResetFences(handle(), 1, &fence));
    std::ranges::rotate(batches_, batches_.begin() + 1);
  }
  instance_.check_messages();
}

void Device::run(const std::function<void(VkCommandBuffer)>& record) {
  record(begin());
  submit();
  wait();
}

VkDescriptorType descriptor_type_of(uint32_t binding) {
  if (binding == binding::frame || binding == binding::crown) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  if (binding == binding::fragment_counts) return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  const bool storage =
      (binding >= binding::first_storage && binding <= binding::pose) || binding >= binding::first_array;
  return storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

void barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier2 memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_HOST_BIT,
                                .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT};
  const VkDependencyInfo info{
      .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &memory};
  vkCmdPipelineBarrier2(commands, &info);
}

}  // namespace forestlod::vk
