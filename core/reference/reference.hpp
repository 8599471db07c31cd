#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/base/cache.hpp"
#include "core/base/progress.hpp"
#include "core/render/view.hpp"
#include "core/scene/scene.hpp"

namespace forestlod {

class TracedScene;

/// In wind every tree is traced as a mesh of its own, so memory grows with the whole scene.
inline constexpr size_t max_triangles_in_wind = 40'000'000;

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
  /// The share of each pixel that is ground in the shadow of a tree, and not of the terrain.
  Image<float> tree_shade;

  static void fields(auto& self, auto& visit) { visit(self.picture, self.cover, self.half_picture, self.tree_shade); }
};

/// The ground truth: the full-detail forest, ray traced with the shared shading and averaged over each pixel.
class Reference {
 public:
  /// `scene` must outlive it.
  Reference(const Scene& scene, Cache cache);
  ~Reference();

  /// Why there can be no frame for `view`, if so.
  std::optional<std::string> refusal(const View& view) const;
  /// Throws the refusal as an InputError.
  ReferenceFrame frame(const View& view, const Progress& progress = ignore_progress);

 private:
  const Scene& scene_;
  Digest scene_digest_;
  Cache cache_;
  /// Built when a frame is first missing from the cache.
  std::unique_ptr<TracedScene> traced_;
};

}  // namespace forestlod
