#pragma once

#include <string>
#include <vector>

#include "core/render/renderer.hpp"
#include "core/vk/handle.hpp"

namespace forestlod::vk {

/// A physical device that has all that the harness needs.
struct Adapter {
  VkPhysicalDevice handle = nullptr;
  DeviceInfo info;
  uint32_t queue_family = 0;
  bool timestamps = false;
  /// 64-bit atomics on buffers, and shading for each sample.
  bool compute_raster = false;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMeshShaderPropertiesEXT mesh_limits{};
};

class Instance {
 public:
  /// With `validate`, core and synchronisation validation are on.
  explicit Instance(bool validate);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  VkInstance handle() const { return instance_.get(); }
  /// Empty where there is no driver.
  std::vector<Adapter> adapters() const;
  /// Throws if validation has sent a warning or an error since the last check.
  void check_messages();

 private:
  std::string messages_;
  Owned<VkInstance> instance_;
  Owned<VkDebugUtilsMessengerEXT> messenger_;
};

}  // namespace forestlod::vk
