#pragma once

#include <memory>

#include "core/base/cache.hpp"
#include "core/render/view.hpp"
#include "core/scene/scene.hpp"

namespace forestlod {

class TracedScene;

/// The share of each pixel in which leaves, and wood, are seen.
struct Cover {
  Image<float> leaf;
  Image<float> wood;

  static void fields(auto& self, auto& visit) { visit(self.leaf, self.wood); }
};

struct ReferenceFrame {
  Image8 picture;
  Cover cover;
  /// The picture from half its samples. It differs from `picture` about as much as `picture` does from the truth.
  Image8 half_picture;

  static void fields(auto& self, auto& visit) { visit(self.picture, self.cover, self.half_picture); }
};

/// The ground truth: the full-detail forest, ray traced with the shared shading and averaged over each pixel.
class Reference {
 public:
  /// `scene` must outlive it.
  Reference(const Scene& scene, Cache cache);
  ~Reference();

  ReferenceFrame frame(const View& view);

 private:
  const Scene& scene_;
  Digest scene_digest_;
  Cache cache_;
  /// Built when a frame is first missing from the cache.
  std::unique_ptr<TracedScene> traced_;
};

}  // namespace forestlod
