#include "core/tree/curl_variants.hpp"

#include <algorithm>
#include <map>

#include "core/base/parallel.hpp"
#include "core/tree/curl.hpp"
#include "core/tree/uncurl/family.hpp"

namespace forestlod {
namespace {

using uncurl::Family, uncurl::Specimen;

// These bound the work for each leaf, however many shapes there are.
constexpr size_t most_searched_families = 1024;
constexpr size_t most_candidates = 3;
constexpr float most_unlikeness = 0.12F;
/// Working out a shape costs a hundred matches. It stops once this many more leaves have failed at it than gained by
/// it.
constexpr int first_patience = 48;

/// Sorts the leaves of one kind into families.
class Sorter {
 public:
  explicit Sorter(std::vector<const Specimen*> leaves) : leaves_(std::move(leaves)), members_(leaves_.size()) {}

  /// A variant for each leaf, in order.
  FlatLeaves sort() {
    constexpr size_t batch = 128;
    // A batch is matched in parallel against earlier batches, and what is left of it in order.
    for (size_t first = 0; first < leaves_.size(); first += batch) {
      const size_t count = std::min(batch, leaves_.size() - first);
      parallel_for(count, [&](size_t index) { match(first + index); });
      for (size_t leaf = first; leaf < first + count; ++leaf) {
        if (!members_[leaf].variant) place(leaf);
      }
    }
    parallel_for(leaves_.size(), [&](size_t leaf) { bring_up_to_date(leaf); });
    return result();
  }

 private:
  struct Member {
    size_t family = 0;
    /// How many the family had when it was matched.
    size_t founders = 0;
    std::optional<CurlVariant> variant;
  };

  /// The likeliest first.
  std::vector<std::pair<float, size_t>> candidates(const Specimen& leaf) const {
    std::vector<std::pair<float, size_t>> found;
    for (size_t family = 0; family < std::min(families_.size(), most_searched_families); ++family) {
      float unlikeness = most_unlikeness;
      for (const Specimen* founder : families_[family].founders())
        unlikeness = std::min(unlikeness, leaf.unlikeness(*founder));
      if (unlikeness < most_unlikeness) found.emplace_back(unlikeness, family);
    }
    const auto last = found.begin() + static_cast<ptrdiff_t>(std::min(found.size(), most_candidates));
    std::ranges::partial_sort(found, last);
    return {found.begin(), last};
  }

  bool match(size_t leaf) {
    for (const auto& [unlikeness, family] : candidates(*leaves_[leaf])) {
      members_[leaf] = {family, families_[family].founders().size(), families_[family].match(*leaves_[leaf])};
      if (members_[leaf].variant) return true;
    }
    return false;
  }

  void place(size_t leaf) {
    if (patience_ > 0 && (match(leaf) || join_founders(leaf))) {
      ++patience_;
      return;
    }
    members_[leaf] = {families_.size()};
    Family& family = families_.emplace_back(*leaves_[leaf]);
    if (flat_patience_ > 0) flat_patience_ += family.flatten() ? 1 : -1;
    --patience_;
  }

  bool join_founders(size_t leaf) {
    for (const auto& [unlikeness, family] : candidates(*leaves_[leaf])) {
      members_[leaf] = {family};
      if (families_[family].take_in(*leaves_[leaf])) return true;
    }
    return false;
  }

  /// A shape changes with each founder.
  void bring_up_to_date(size_t leaf) {
    Member& member = members_[leaf];
    const Family& family = families_[member.family];
    if (const auto founder = std::ranges::find(family.founders(), leaves_[leaf]); founder != family.founders().end()) {
      member.variant = family.variants()[static_cast<size_t>(founder - family.founders().begin())];
    } else if (member.founders != family.founders().size()) {
      member.variant = family.match(*leaves_[leaf]);
    }
  }

  FlatLeaves result() const {
    FlatLeaves flat;
    for (const Family& family : families_) flat.shapes.push_back(family.shape());
    for (size_t leaf = 0; leaf < leaves_.size(); ++leaf) {
      const Member& member = members_[leaf];
      flat.variants.push_back(member.variant.value_or(CurlVariant()));
      flat.variants.back().shape = static_cast<uint32_t>(member.variant ? member.family : flat.shapes.size());
      if (!member.variant) flat.shapes.push_back(*leaves_[leaf]->mesh);
    }
    return flat;
  }

  std::vector<const Specimen*> leaves_;
  std::vector<Member> members_;
  std::vector<Family> families_;
  int patience_ = first_patience;
  int flat_patience_ = first_patience;
};

}  // namespace

FlatLeaves find_curl_variants(std::span<const Mesh> base_leaves) {
  std::vector<Specimen> specimens(base_leaves.size());
  parallel_for(specimens.size(), [&](size_t leaf) { specimens[leaf] = Specimen(base_leaves[leaf]); });
  FlatLeaves flat{.variants = std::vector<CurlVariant>(base_leaves.size())};
  std::map<Digest, size_t> numbers;
  std::vector<std::vector<const Specimen*>> kinds;
  for (size_t leaf = 0; leaf < specimens.size(); ++leaf) {
    if (specimens[leaf].length > 0) {
      const auto [number, added] = numbers.try_emplace(specimens[leaf].kind, kinds.size());
      (added ? kinds.emplace_back() : kinds[number->second]).push_back(&specimens[leaf]);
    } else {
      flat.variants[leaf].shape = static_cast<uint32_t>(flat.shapes.size());
      flat.shapes.push_back(base_leaves[leaf]);
    }
  }
  std::vector<FlatLeaves> sorted(kinds.size());
  parallel_for(kinds.size(), [&](size_t kind) { sorted[kind] = Sorter(kinds[kind]).sort(); });
  for (size_t kind = 0; kind < kinds.size(); ++kind) {
    for (size_t member = 0; CurlVariant variant : sorted[kind].variants) {
      variant.shape += static_cast<uint32_t>(flat.shapes.size());
      flat.variants[static_cast<size_t>(kinds[kind][member++] - specimens.data())] = variant;
    }
    std::ranges::move(sorted[kind].shapes, std::back_inserter(flat.shapes));
  }
  return flat;
}

Mesh curled_mesh(Mesh shape, glm::vec3 angles) {
  for (Vertex& vertex : shape.vertices) {
    vertex.normal = glsl::curled_normal(vertex.position, vertex.normal, angles);
    vertex.position = glsl::curled(vertex.position, angles);
  }
  return shape;
}

float curl_bulge(const Mesh& shape, glm::vec3 angles) {
  float bulge = 0;
  for (size_t corner = 0; corner < shape.indices.size(); ++corner) {
    const glm::vec3 from = shape.vertices[shape.indices[corner]].position;
    const glm::vec3 to = shape.vertices[shape.indices[corner % 3 == 2 ? corner - 2 : corner + 1]].position;
    const glm::vec3 on_chord = (glsl::curled(from, angles) + glsl::curled(to, angles)) / 2.0F;
    bulge = std::max(bulge, glm::distance(on_chord, glsl::curled((from + to) / 2.0F, angles)));
  }
  return bulge;
}

}  // namespace forestlod
