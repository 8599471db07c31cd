#pragma once

#include <memory>
#include <string_view>

#include "core/gl/factory.hpp"
#include "core/render/drawer.hpp"

namespace forestlod::gl {

/// The frame being drawn. Between its calls a technique makes OpenGL's own.
class Frame {
 public:
  /// Starts a named pass, which lasts until the next. It sets the depth test and the write masks.
  virtual void begin_pass(std::string_view name, PassKind kind) = 0;
  /// Binds the variant of `program` for this pass and capture, and its vertex array.
  virtual void use(Program& program) = 0;

 protected:
  ~Frame() = default;
};

using Drawer = DrawerOn<Frame>;

class Uploadable {
 public:
  /// Called after `build`. Throws Unsupported where the device lacks something.
  virtual std::unique_ptr<Drawer> upload(Factory& factory) const = 0;

 protected:
  ~Uploadable() = default;
};

}  // namespace forestlod::gl
