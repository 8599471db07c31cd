#pragma once

#include <bit>
#include <span>
#include <vector>

#include "core/base/disjoint_sets.hpp"
#include "core/tree/prototype.hpp"

namespace forestlod {

/// Numbers, sorted into groups that lie end to end.
struct Groups {
  std::vector<uint32_t> members;
  std::vector<uint32_t> starts{0};

  size_t size() const { return starts.size() - 1; }
  std::span<const uint32_t> operator[](size_t group) const {
    return std::span(members).subspan(starts[group], starts[group + 1] - starts[group]);
  }
};

Groups groups_of(const Labels& labels);

/// The triangles of each connected piece, in the mesh's order. Triangles hold together by their edges. Pieces that
/// touch at a point are one only where they do so as a rule, like the parts of a conifer's spray, and not by chance,
/// like two leaves on one bud. A piece that is given twice in one place stays two.
Groups find_pieces(const Mesh& mesh);

/// The pieces of a mesh that holds only leaves, each with its stalk. If the file says how many triangles each leaf has,
/// and no piece belies that, those runs are the leaves.
Groups find_leaves(const Mesh& mesh, size_t triangles_a_leaf = 0);

/// A hash for each piece, equal for those that have the same texture coordinates in any order.
std::vector<uint64_t> kinds_of(const Mesh& mesh, const Groups& pieces);

/// A texture coordinate rounded to 2^-14, as a number to sort and hash.
inline uint64_t uv_key(glm::vec2 uv) {
  const auto steps = [](float value) {
    // Adding 1.5 x 2^23 leaves a float no bits for a fraction.
    return std::bit_cast<uint32_t>(value * 0x1p14F + 0x1.8p23F);
  };
  return uint64_t{steps(uv.x)} << 32 | steps(uv.y);
}

}  // namespace forestlod
