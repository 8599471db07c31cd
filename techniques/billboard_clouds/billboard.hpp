#pragma once

#include <vector>

#include "core/bake/canvas.hpp"
#include "techniques/billboard_clouds/plane_search.hpp"
#include "techniques/billboard_clouds/tree_parts.hpp"

namespace forestlod::billboard_clouds {

/// A whole leaf, or one triangle of a mesh. It points into a TreeParts.
struct Source {
  const Leaf* leaf = nullptr;
  const Mesh* mesh = nullptr;
  uint32_t triangle = 0;
};

struct Billboard {
  Quad quad;
  std::vector<Source> sources;
};

/// A plane and what is drawn on it.
struct Slab {
  Plane plane;
  std::vector<Source> sources;
  bool has_limbs = false;
};

enum class Wood { mixed, planes };

struct SlabFit {
  PlaneSearch leaves;
  PlaneSearch bent_leaves;
  PlaneSearch twigs;
  PlaneSearch limbs;
  /// The search sees the leaves through `spread_normals`.
  bool spread_leaves = false;
  /// With `mixed`, limbs are left out and twigs share the leaves' planes. With `planes`, wood has planes of its own.
  Wood wood = Wood::mixed;
  /// A limb's triangle is also drawn on each other plane of its limb that it is near.
  bool fill_cracks = true;
};

/// Each leaf and twig triangle of `parts` is on exactly one slab, with every vertex within the tolerance. None is
/// empty.
std::vector<Slab> fit_slabs(const TreeParts& parts, std::span<const LeafShape> shapes, const SlabFit& fit);

/// How far a vertex lies from its slab's plane at most.
float greatest_distance_m(std::span<const Slab> slabs, const Prototype& prototype);

struct BillboardFit {
  bool lay_flat = true;
  /// A billboard is split where that saves more area than this.
  float quad_cost_m2 = 0;
  /// Billboards face away from here, since their textures show what is nearest the front.
  glm::vec3 centre{0};
};

/// One or more for each slab.
std::vector<Billboard> fit_billboards(std::span<const Slab> slabs, std::span<const LeafShape> shapes,
                                      const BillboardFit& fit);

/// The joint that it moves with.
uint32_t joint_of(const Billboard& billboard, const Prototype& prototype);

/// Its wood, and its leaves.
std::array<Image<BakedTexel>, 2> bake_layers(const Prototype& prototype, std::span<const LeafShape> shapes,
                                             const Billboard& billboard, glm::ivec2 size, bool lay_flat);

/// At each texel, the nearer layer over the other.
Image<BakedTexel> flattened(const Image<BakedTexel>& wood, Image<BakedTexel> leaves);

}  // namespace forestlod::billboard_clouds
