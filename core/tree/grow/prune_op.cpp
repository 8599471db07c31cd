// Pruning as an op: it cuts wood that has already grown, and takes away whatever that wood bore.

#include <bit>
#include <optional>

#include "core/tree/grow/growth.hpp"

namespace forestlod {
namespace {

/// A stem's foot stands for its place in the tree.
Random stream_of(const Stem& stem, Random random) {
  for (int axis = 0; axis < 3; ++axis) random = random.stream(std::bit_cast<uint32_t>(stem.points[0].position[axis]));
  return random;
}

/// A stem may start outside and grow in. It is cut where it next leaves, and keeps no segment if it never enters.
size_t segments_kept(const PruneOp& op, const Stem& stem, Random random, const Growth& growth) {
  const float slack_m = random.between(0, op.ragged_m);
  const auto allowed = [&](const StemPoint& point) {
    return point.position.y >= op.clearance_m + slack_m &&
           (!op.to_envelope || inside_envelope(growth, point.position, slack_m));
  };
  const auto enters = std::find_if(stem.points.begin(), stem.points.end(), allowed);
  if (enters == stem.points.end()) return 0;
  return static_cast<size_t>(std::find_if_not(enters, stem.points.end(), allowed) - stem.points.begin()) - 1;
}

/// What is left keeps its radii, and so ends bluntly.
void shorten(Stem& stem, size_t segments) {
  if (segments + 1 == stem.points.size()) return;
  const float length_m = stem.start_m + stem.segment_m() * static_cast<float>(segments);
  stem.taper = cone_taper(stem.taper) * length_m / stem.length_m;
  stem.length_m = length_m;
  stem.points.resize(segments + 1);
}

/// The stems that are left, and where each of the old ones went.
struct Survivors {
  std::vector<Stem> stems;
  std::vector<std::optional<uint32_t>> new_index;

  /// Nothing if that place on an old stem was cut off.
  std::optional<uint32_t> bearer(uint32_t old_stem, float offset_m) const {
    const auto index = new_index[old_stem];
    return index && offset_m <= stems[*index].length_m ? index : std::nullopt;
  }
};

Survivors cut_stems(const PruneOp& op, Random random, Growth& growth) {
  Survivors left;
  for (Stem& stem : growth.skeleton.stems) {
    const bool spared = stem.level == 0 || stem.is_root;
    const auto parent = left.stems.empty() ? 0 : left.bearer(stem.parent, stem.parent_offset_m);
    const size_t segments = spared ? stem.points.size() - 1 : segments_kept(op, stem, stream_of(stem, random), growth);
    left.new_index.emplace_back();
    if (!parent || segments == 0) continue;
    shorten(stem, segments);
    stem.parent = *parent;
    left.new_index.back() = static_cast<uint32_t>(left.stems.size());
    left.stems.push_back(std::move(stem));
  }
  return left;
}

std::vector<Family> families_left(const std::vector<Family>& families, const Survivors& left) {
  std::vector<Family> kept;
  for (Family family : families) {
    const auto forks = std::span(left.new_index).subspan(family.first_stem, family.stem_count);
    const std::optional<uint32_t> first = forks.front();
    if (!first) continue;
    family.first_stem = *first;
    family.stem_count -= static_cast<uint32_t>(std::count(forks.begin(), forks.end(), std::nullopt));
    kept.push_back(family);
  }
  return kept;
}

}  // namespace

void apply(const PruneOp& op, Random random, Growth& growth) {
  Survivors left = cut_stems(op, random, growth);
  growth.families = families_left(growth.families, left);
  std::vector<LeafSite> leaves;
  for (const LeafSite& leaf : growth.skeleton.leaves) {
    if (const auto stem = left.bearer(leaf.stem, leaf.offset_m)) leaves.emplace_back(leaf).stem = *stem;
  }
  growth.skeleton = {std::move(left.stems), std::move(leaves)};
}

}  // namespace forestlod
