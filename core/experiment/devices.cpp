#include "core/experiment/devices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/installation.hpp"
#include "core/base/text.hpp"
#include "core/gl/drawer.hpp"
#include "core/gl/harness.hpp"
#include "core/vk/drawer.hpp"
#include "core/vk/harness.hpp"

namespace forestlod {
namespace {

bool same_device(const DeviceInfo& a, const DeviceInfo& b) {
  // Software drivers all run on the one processor, whatever UUID they make up.
  if (a.software || b.software) return a.software && b.software;
  return a.uuid == b.uuid && a.uuid != DeviceInfo().uuid;
}

}  // namespace

std::vector<Gpu> pair_devices(const std::vector<DeviceInfo>& gl_devices,
                              const std::vector<DeviceInfo>& vulkan_devices) {
  std::vector<Gpu> gpus;
  const auto add = [&](const std::vector<DeviceInfo>& devices, Driver Gpu::* api) {
    for (int index = 0; const DeviceInfo& info : devices) {
      auto gpu = std::ranges::find_if(gpus, [&](const Gpu& known) { return same_device(known.info(), info); });
      if (gpu == gpus.end()) gpu = gpus.emplace(gpu);
      // A machine can hold two drivers for one device: the system's and the environment's.
      Driver& driver = *gpu.*api;
      if (!driver.present() || (info.mesh_shaders && !driver.info.mesh_shaders)) driver = {index, info};
      ++index;
    }
  };
  add(vulkan_devices, &Gpu::vulkan);
  add(gl_devices, &Gpu::gl);
  std::ranges::stable_sort(gpus, {}, [](const Gpu& gpu) {
    return std::tuple(gpu.info().software, !gpu.gl.present() || !gpu.vulkan.present(), !gpu.info().discrete);
  });
  return gpus;
}

std::vector<Gpu> list_gpus() { return pair_devices(gl::Device::list(), vk::Device::list()); }

Gpu choose_gpu(const std::vector<Gpu>& gpus, std::string_view wanted) {
  if (gpus.empty()) {
    throw std::runtime_error(
        "no OpenGL 4.6 or Vulkan 1.3 driver was found. With no GPU, add Mesa's software drivers:\n  " +
        software_drivers_command());
  }
  const bool by_number =
      !wanted.empty() && wanted.size() < 3 && wanted.find_first_not_of("0123456789") == std::string::npos;
  std::string choices;
  for (size_t number = 1; const Gpu& gpu : gpus) {
    const bool named = lower_case(gpu.info().name).find(lower_case(wanted)) != std::string::npos;
    if (by_number ? wanted == std::to_string(number) : named) return gpu;
    choices += fmt::format("; {} is {}", number++, gpu.info().name);
  }
  throw InputError(fmt::format("--device: no device matches \"{}\"{}", wanted, choices));
}

OpenGpu::OpenGpu(Gpu gpu, bool validate, Cache cache)
    : gpu_(std::move(gpu)), validate_(validate), cache_(std::move(cache)) {}

OpenGpu::~OpenGpu() = default;

std::unique_ptr<Renderer> OpenGpu::renderer(const Scene& scene, const Technique& technique, Features features) {
  return make(scene, technique.api(), &technique, features);
}

std::unique_ptr<Renderer> OpenGpu::treeless_renderer(const Scene& scene, Api api, Features features) {
  return make(scene, api, nullptr, features);
}

std::unique_ptr<Renderer> OpenGpu::make(const Scene& scene, Api api, const Technique* technique, Features features) {
  const Driver& driver = api == Api::gl ? gpu_.gl : gpu_.vulkan;
  if (!driver.present()) {
    throw Unsupported(fmt::format("{} has no {} driver; --device picks another device", gpu_.info().name,
                                  api == Api::gl ? "OpenGL 4.6" : "Vulkan 1.3"));
  }
  const auto index = static_cast<size_t>(driver.index);
  if (api == Api::gl) {
    if (!gl_) gl_ = std::make_unique<gl::Device>(index, validate_);
    return gl::make_renderer(*gl_, scene, technique ? &dynamic_cast<const gl::Uploadable&>(*technique) : nullptr,
                             features);
  }
  if (!vulkan_) vulkan_ = std::make_unique<vk::Device>(index, validate_, cache_);
  return vk::make_renderer(*vulkan_, scene, technique ? &dynamic_cast<const vk::Uploadable&>(*technique) : nullptr,
                           features);
}

}  // namespace forestlod
