#include "core/render/push_table.hpp"

#include <bit>
#include <cstring>

namespace forestlod {
namespace {

constexpr size_t rigid_words = sizeof(Rigid) / sizeof(uint32_t);

/// Returns where they start.
template <class T>
uint32_t append(std::vector<uint32_t>& words, std::span<const T> values) {
  const size_t start = words.size();
  words.resize(start + values.size_bytes() / sizeof(uint32_t));
  if (!values.empty()) std::memcpy(&words[start], values.data(), values.size_bytes());
  return static_cast<uint32_t>(start);
}

}  // namespace

Defines PushTable::with_pushes(Defines defines) const {
  if (needed()) defines.emplace_back("PUSHED");
  return defines;
}

bool PushTable::follow(const View& view) {
  if (!needed() || (!words_.empty() && view.stir == stir_)) return false;
  stir_ = view.stir;
  const std::span<const BentTree> trees = stir_ ? stir_->trees : std::span<const BentTree>();
  const size_t slots = std::bit_ceil(4 * trees.size());
  words_.assign(1 + 2 * slots, 0);
  words_[0] = static_cast<uint32_t>(slots - 1);
  reaches_m_.clear();
  for (const BentTree& bent : trees) add(bent);
  return true;
}

void PushTable::add(const BentTree& bent) {
  const Stand& stand = scene_.stands[bent.stand];
  const uint32_t number = stand.trees[bent.tree].pose;
  const TreePose pose(stand.prototype, stand.hinges, bent.bending);
  reaches_m_[number] = pose.reach_m;

  const uint32_t start = append<float>(words_, std::array{pose.reach_m, 0.0F});
  uint32_t slot = number & words_[0];
  while (words_[2 * slot + 1] != 0) slot = (slot + 1) & words_[0];
  words_[2 * slot + 1] = number;
  words_[2 * slot + 2] = start;

  const uint32_t joints = append<Rigid>(words_, pose.joints);
  for (const Turn& turn : bent.bending.leaves) {
    const uint32_t hinge = stand.hinges.of_leaves[turn.index];
    const size_t link = joints + (joint_of_hinge(hinge) + 1) * rigid_words - 1;
    if (words_[link] == 0) {
      words_[link] = static_cast<uint32_t>(words_.size());
      words_.resize(words_.size() + stand.hinges.leaves_on(joint_of_hinge(hinge)).size());
    }
    const uint32_t own = append(words_, std::span(&pose.of(hinge), 1));
    words_[words_[link] + rank_of_hinge(hinge) - 1] = own;
  }
  if (!extras_) return;
  const uint32_t extras = append<glm::vec4>(words_, extras_(bent.stand, pose));
  words_[start + 1] = extras;
}

float PushTable::reach_m(const Tree& tree) const {
  const auto found = reaches_m_.find(tree.pose);
  return found != reaches_m_.end() ? found->second : 0;
}

}  // namespace forestlod
