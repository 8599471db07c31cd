#include "core/vk/instance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace forestlod::vk {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL collect(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                       VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                       const VkDebugUtilsMessengerCallbackDataEXT* data, void* messages) {
  static_cast<std::string*>(messages)->append("\n").append(data->pMessage);
  return VK_FALSE;
}

Owned<VkDebugUtilsMessengerEXT> make_messenger(VkInstance instance, std::string& messages) {
  const auto make = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
  const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
  // General messages are left out: they are the loader's remarks on other drivers that the machine has.
  const VkDebugUtilsMessengerCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                   VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                .pfnUserCallback = collect,
                                                .pUserData = &messages};
  VkDebugUtilsMessengerEXT messenger{};
  check(make(instance, &info, nullptr, &messenger));
  return {messenger, [=](VkDebugUtilsMessengerEXT owned) { destroy(instance, owned, nullptr); }};
}

bool has_extension(VkPhysicalDevice device, std::string_view name) {
  return std::ranges::any_of(enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr),
                             [&](const VkExtensionProperties& extension) { return extension.extensionName == name; });
}

std::optional<Adapter> examine(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties basic{};
  vkGetPhysicalDeviceProperties(device, &basic);
  if (basic.apiVersion < VK_API_VERSION_1_3 || !has_extension(device, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)) return {};
  const bool mesh_extension = has_extension(device, VK_EXT_MESH_SHADER_EXTENSION_NAME);

  VkPhysicalDeviceMeshShaderFeaturesEXT mesh{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
  VkPhysicalDeviceVulkan12Features vulkan12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                            mesh_extension ? &mesh : nullptr};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &vulkan12};
  vkGetPhysicalDeviceFeatures2(device, &features);
  const VkPhysicalDeviceFeatures& has = features.features;
  if (!has.fragmentStoresAndAtomics || !has.vertexPipelineStoresAndAtomics || !has.pipelineStatisticsQuery ||
      !has.occlusionQueryPrecise || !has.depthClamp || !has.fullDrawIndexUint32) {
    return {};
  }

  Adapter adapter{.handle = device,
                  .compute_raster = has.shaderInt64 && vulkan12.shaderBufferInt64Atomics && has.sampleRateShading,
                  .limits = basic.limits};
  adapter.mesh_limits.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT;
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                          mesh_extension ? &adapter.mesh_limits : nullptr};
  VkPhysicalDeviceIDProperties identity{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES, &driver};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identity};
  vkGetPhysicalDeviceProperties2(device, &properties);
  adapter.info = {.name = basic.deviceName,
                  .driver = fmt::format("Vulkan {}.{} {} {}", VK_API_VERSION_MAJOR(basic.apiVersion),
                                        VK_API_VERSION_MINOR(basic.apiVersion), driver.driverName, driver.driverInfo),
                  .uuid = std::to_array(identity.deviceUUID),
                  .software = basic.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                  .discrete = basic.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                  .mesh_shaders = mesh.meshShader && mesh.meshShaderQueries};

  constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  for (const auto& family : enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device)) {
    adapter.timestamps = family.timestampValidBits > 0;
    if ((family.queueFlags & needed) == needed) return adapter;
    ++adapter.queue_family;
  }
  return {};
}

}  // namespace

Instance::Instance(bool validate) {
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const std::array extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_LAYER_SETTINGS_EXTENSION_NAME};
  const VkBool32 on = VK_TRUE;
  const std::array<VkLayerSettingEXT, 2> settings{{
      {layer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on},
      {layer, "syncval_shader_accesses_heuristic", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on},
  }};
  const VkLayerSettingsCreateInfoEXT layer_settings{VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, nullptr,
                                                    settings.size(), settings.data()};
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "forestlod", .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = validate ? &layer_settings : nullptr,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validate ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = validate ? uint32_t{extensions.size()} : 0U,
                                  .ppEnabledExtensionNames = extensions.data()};
  VkInstance instance{};
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) return;
  check(result);
  instance_ = {instance, [](VkInstance owned) { vkDestroyInstance(owned, nullptr); }};
  if (validate) messenger_ = make_messenger(instance, messages_);
}

std::vector<Adapter> Instance::adapters() const {
  std::vector<Adapter> usable;
  if (!instance_) return usable;
  for (VkPhysicalDevice device : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, handle())) {
    if (auto adapter = examine(device)) usable.push_back(*std::move(adapter));
  }
  return usable;
}

void Instance::check_messages() {
  if (!messages_.empty()) throw std::runtime_error("Vulkan validation:" + std::exchange(messages_, {}));
}

}  // namespace forestlod::vk
