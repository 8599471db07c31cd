#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <filesystem>

#include "core/base/installation.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

/// The folder above the EGL loader's. The executable's own would not do, since it may lie in a build folder.
fs::path library_prefix() {
  void* loader = dlopen("libEGL.so.1", RTLD_LAZY);
  if (loader == nullptr) throw std::runtime_error(dlerror());
  std::array<char, PATH_MAX> folder{};
  dlinfo(loader, RTLD_DI_ORIGIN, folder.data());
  return fs::weakly_canonical(folder.data()).parent_path();
}

/// Only the archive has this file.
fs::path bundled_fonts(const fs::path& prefix) { return prefix / "share/forestlod/fonts/fonts.conf"; }

/// cmake/Bundle.cmake puts this folder's libraries on the archive's search path.
fs::path drivers_prefix(const fs::path& prefix) { return exists(bundled_fonts(prefix)) ? prefix / "drivers" : prefix; }

void set_default(const char* name, const std::string& value) { setenv(name, value.c_str(), /*replace=*/0); }

}  // namespace

fs::path running_executable() { return "/proc/self/exe"; }

void use_installed_files() {
  const fs::path prefix = library_prefix();
  const fs::path share = drivers_prefix(prefix) / "share";
  if (const fs::path driver = share / "vulkan/icd.d/lvp_icd.x86_64.json"; exists(driver))
    set_default("VK_ADD_DRIVER_FILES", driver);
  if (const fs::path layers = share / "vulkan/explicit_layer.d"; exists(layers))
    set_default("VK_ADD_LAYER_PATH", layers);
  if (const fs::path vendors = share / "glvnd/egl_vendor.d"; exists(vendors))
    set_default("__EGL_VENDOR_LIBRARY_DIRS",
                "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:" + vendors.string());
  if (!exists(bundled_fonts(prefix))) return;
  // These libraries would look in the environment that the archive was packed from.
  set_default("FONTCONFIG_FILE", bundled_fonts(prefix));
  set_default("XKB_CONFIG_ROOT", "/usr/share/X11/xkb");
  set_default("XLOCALEDIR", "/usr/share/X11/locale");
}

std::string software_drivers_command() {
  const fs::path prefix = library_prefix();
  const fs::path drivers = drivers_prefix(prefix);
  if (drivers == prefix && !exists(prefix / "conda-meta")) return "your system's packages of lavapipe and llvmpipe";
  return fmt::format("micromamba {} -p \"{}\" -c conda-forge mesa-lavapipe mesa-llvmpipe",
                     exists(drivers) ? "install" : "create", drivers.string());
}

}  // namespace forestlod
