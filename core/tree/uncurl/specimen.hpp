#pragma once

#include <array>

#include "core/base/digest.hpp"
#include "core/tree/prototype.hpp"
#include "core/tree/uncurl/pose.hpp"

namespace forestlod::uncurl {

/// A base leaf, ready to be matched with others corner for corner.
struct Specimen {
  Specimen() = default;
  /// `source` must outlive it.
  explicit Specimen(const Mesh& source);

  const Vertex& corner(size_t number) const { return mesh->vertices[corners[number]]; }
  /// A corner, with the leaf centred and 1 long.
  glm::dvec3 point(size_t number) const { return (glm::dvec3(corner(number).position) - centre) / length; }
  Points points(std::span<const uint32_t> numbers) const;

  /// A few corners that lie far apart. Fits use these; checks use all.
  std::vector<uint32_t> spread_corners() const;
  /// Guesses at where its midrib and its hinge lie, the likeliest first.
  std::vector<Pose> likely_poses() const;
  /// How far its edges' lengths are from another's, as a share of them. Bending changes that little.
  float unlikeness(const Specimen& other) const;

  const Mesh* mesh = nullptr;
  std::vector<uint32_t> corners;
  /// Of its material, and its corners' texture coordinates and colours. Only leaves of one kind can share a shape.
  Digest kind;
  glm::dvec3 centre{0};
  double length = 0;
  /// The lengths of some edges, over their sum.
  std::array<float, 24> edges{};
};

}  // namespace forestlod::uncurl
