#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/render/renderer.hpp"

namespace forestlod::gl {

/// A headless OpenGL 4.6 context, current on the thread that made it.
class Device {
 public:
  /// The devices that can give such a context, in the order that `index` counts.
  static std::vector<DeviceInfo> list();

  /// With `debug`, the driver's debug output is on, and `check` reports it.
  Device(size_t index, bool debug);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const DeviceInfo& info() const { return info_; }
  /// Needed only where a thread has more than one device.
  void make_current() const;
  /// Throws if a call has failed, or the driver has sent a debug message, since the last check.
  void check();

 private:
  class Context;

  std::unique_ptr<Context> context_;
  DeviceInfo info_;
  std::string debug_messages_;
};

}  // namespace forestlod::gl
