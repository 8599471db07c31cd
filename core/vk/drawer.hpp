#pragma once

#include <initializer_list>
#include <memory>
#include <string_view>

#include "core/render/drawer.hpp"
#include "core/render/technique.hpp"
#include "core/vk/factory.hpp"

namespace forestlod::vk {

struct Binding {
  Binding(uint32_t slot, const Buffer& whole)
      : number(slot), buffer{whole.handle(), 0, std::max(whole.bytes, least_buffer_bytes)} {}
  Binding(uint32_t slot, VkDescriptorImageInfo texture) : number(slot), image(texture) {}

  uint32_t number;
  VkDescriptorBufferInfo buffer{};
  VkDescriptorImageInfo image{};
};

/// The frame being drawn. Between its calls a technique records Vulkan's own into `commands()`.
/// A pass lasts until the next, and sees all that earlier passes wrote.
class Frame {
 public:
  virtual VkCommandBuffer commands() const = 0;
  /// What this view's programs are compiled with.
  virtual const PassSetup& setup() const = 0;
  /// In a cascade: casters are pushed from the sun by their slope times this many texels.
  virtual float slope_bias() const = 0;

  /// Starts rendering to the harness's targets. `raster` says which kind of program will draw.
  /// With `compute` it resolves a VisibilityBuffer, whose triangles and fragments were counted as they were marked.
  virtual void begin_pass(std::string_view name, PassKind kind, Raster raster) = 0;
  /// Starts a pass for dispatches and copies.
  virtual void begin_compute_pass(std::string_view name) = 0;
  /// The view's depth so far, for `texelFetch` in the compute pass that is open. It has the view's samples.
  virtual VkDescriptorImageInfo depth() = 0;
  /// Binds the variant of `program` for this pass and capture.
  virtual void use(Program& program) = 0;

  /// Sets the bindings of this pass's next draws or dispatches, beside the harness's own. Others become undefined.
  /// A texture that was not uploaded is passed over.
  virtual void bind_all(std::span<const Binding> bindings) = 0;
  void bind(std::initializer_list<Binding> bindings) { bind_all(bindings); }
  virtual void push_bytes(const void* data, uint32_t bytes) = 0;
  template <class Constants>
  void push(const Constants& constants) {
    static_assert(sizeof constants <= push_constant_bytes);
    push_bytes(&constants, sizeof constants);
  }

 protected:
  ~Frame() = default;
};

class Drawer : public DrawerOn<Frame> {
 public:
  /// Asked once the device has finished. False means that a queue was too small and has grown: the harness draws again.
  virtual bool drew_everything() { return true; }
};

class Uploadable {
 public:
  /// Called after `build`. Throws Unsupported where the device lacks something.
  virtual std::unique_ptr<Drawer> upload(Factory& factory) const = 0;

 protected:
  ~Uploadable() = default;
};

}  // namespace forestlod::vk
