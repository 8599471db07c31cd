#pragma once

#include <memory>
#include <string_view>

#include "core/gl/factory.hpp"
#include "core/render/view.hpp"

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

/// A technique on the device.
class Drawer {
 public:
  virtual ~Drawer() = default;

  /// The only step that changes state. Levels follow this view until the next call.
  virtual void update(const View& view) = 0;
  /// Culls to `view`, which need not be the last `update`'s. Drawing twice gives the same image and counts.
  virtual void draw(Frame& frame, const View& view) = 0;
};

class Uploadable {
 public:
  /// Called after `build`. Throws Unsupported where the device lacks something.
  virtual std::unique_ptr<Drawer> upload(Factory& factory) const = 0;

 protected:
  ~Uploadable() = default;
};

}  // namespace forestlod::gl
