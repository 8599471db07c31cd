#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <memory>
#include <source_location>
#include <type_traits>
#include <vector>

namespace forestlod::vk {

/// Throws unless `result` is a success.
void check(VkResult result, std::source_location where = std::source_location::current());

/// Owns a Vulkan handle, which is a pointer on 64-bit systems.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

/// Calls a vkCreate function, and pairs its result with the vkDestroy one.
template <class Handle, class Info>
Owned<Handle> create(VkDevice device, VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                     const std::type_identity_t<Info>& info,
                     std::source_location where = std::source_location::current()) {
  Handle handle{};
  check(make(device, &info, nullptr, &handle), where);
  return {handle, [=](Handle owned) { destroy(device, owned, nullptr); }};
}

/// Calls a function that first gives a count and then fills an array.
template <class Item>
std::vector<Item> enumerate(auto function, auto... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  return items;
}

}  // namespace forestlod::vk
