#pragma once

#include "core/scene/scene.hpp"
#include "core/scene/stir.hpp"
#include "core/vk/drawer.hpp"

namespace forestlod::vk {

/// A scene's bodies on the device.
class BodyMeshes {
 public:
  BodyMeshes(Factory& factory, const Bodies& bodies);

  /// With the pipeline in use.
  void draw(Frame& frame, const Stir& stir) const;

 private:
  MeshBuffers mesh_;
  Buffer limbs_;
};

}  // namespace forestlod::vk
