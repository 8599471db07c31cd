#pragma once

#include <span>
#include <vector>

#include "core/bake/canvas.hpp"
#include "core/scene/scene.hpp"

namespace forestlod::cells_impostors {

/// A rectangle that hides what is behind it by its texels' opacity.
struct Screen {
  Quad quad;
  Image<BakedTexel> texels;
};

/// The area that a tree's leaves hide, from a few directions between the horizon and 45 degrees above it.
class CrownCover {
 public:
  explicit CrownCover(const Stand& stand);

  /// What `screens` hide, over what the leaves do. 1 if the leaves hide nothing.
  float share_covered_by(std::span<const Screen> screens) const;

 private:
  std::vector<Quad> frames_;
  float leaves_px_ = 0;
};

}  // namespace forestlod::cells_impostors
