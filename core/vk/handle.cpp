#include "core/vk/handle.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

namespace forestlod::vk {

void check(VkResult result, std::source_location where) {
  if (result >= VK_SUCCESS) return;
  const char* meaning = "";
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY) meaning = " (out of memory)";
  if (result == VK_ERROR_DEVICE_LOST) meaning = " (device lost)";
  throw std::runtime_error(fmt::format("Vulkan error {}{} at {}:{}", static_cast<int>(result), meaning,
                                       std::filesystem::path(where.file_name()).filename().string(), where.line()));
}

}  // namespace forestlod::vk
