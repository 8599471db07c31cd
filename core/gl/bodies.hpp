#pragma once

#include "core/gl/factory.hpp"
#include "core/scene/scene.hpp"
#include "core/scene/stir.hpp"

namespace forestlod::gl {

/// A scene's bodies on the device.
class BodyMeshes {
 public:
  BodyMeshes(Factory& factory, const Bodies& bodies);

  /// With the program in use.
  void draw(const Stir& stir) const;

 private:
  MeshBuffers mesh_;
  Buffer limbs_;
};

}  // namespace forestlod::gl
