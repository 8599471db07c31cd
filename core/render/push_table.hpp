#pragma once

#include <functional>
#include <map>

#include "core/render/shader_text.hpp"
#include "core/render/view.hpp"
#include "core/scene/scene.hpp"
#include "core/scene/stir.hpp"

namespace forestlod {

/// The poses of the disturbed trees, as shaders/common/pushes.glsl reads them from binding::pushes.
///
/// Word 0 is the mask of a hash table of pairs: a tree's `pose` number and where its pose starts. A pose has its reach,
/// where its extras start, and eight words a joint: a Rigid, whose last word is 0 or where a word for each of the
/// joint's leaves starts. That word is 0 or where the leaf's own Rigid is.
class PushTable {
 public:
  /// What a technique adds to the pose of a tree of that stand.
  using Extras = std::function<std::vector<glm::vec4>(uint32_t stand, const TreePose& pose)>;

  /// `scene` must outlive it.
  explicit PushTable(const Scene& scene, Extras extras = {}) : scene_(scene), extras_(std::move(extras)) {}

  /// False in a scene with no bodies, where there is nothing to upload or bind.
  bool needed() const { return !scene_.bodies.empty(); }
  /// Adds PUSHED where it is needed.
  Defines with_pushes(Defines defines) const;

  /// Returns whether the words have changed.
  bool follow(const View& view);
  std::span<const uint32_t> words() const { return words_; }
  /// The farthest that any point of the tree has moved, in tree space.
  float reach_m(const Tree& tree) const;

 private:
  void add(const BentTree& bent);

  const Scene& scene_;
  Extras extras_;
  std::shared_ptr<const Stir> stir_;
  std::vector<uint32_t> words_;
  std::map<uint32_t, float> reaches_m_;
};

}  // namespace forestlod
