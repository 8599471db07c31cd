#include "techniques/billboard_clouds/billboard.hpp"

#include <algorithm>
#include <set>

#include "core/base/parallel.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/pieces.hpp"
#include "core/tree/joints.hpp"
#include "techniques/billboard_clouds/rectangles.hpp"

namespace forestlod::billboard_clouds {
namespace {

Face face_of_triangle(const Source& source) {
  const auto corner = [&](size_t index) { return corner_of(*source.mesh, source.triangle, index).position; };
  return face_of(corner(0), corner(1), corner(2));
}

Leaf as_drawn(const Leaf& leaf, std::span<const LeafShape> shapes, glm::vec3 normal, bool flat) {
  return flat ? lay_flat(leaf, shapes[leaf.base], normal) : leaf;
}

struct Soup {
  std::vector<Source> sources;
  std::vector<Face> faces;

  Soup(std::span<const Mesh> meshes, std::span<const Leaf> leaves, std::span<const LeafShape> shapes) {
    sources.reserve(count_triangles(meshes) + leaves.size());
    faces.reserve(sources.capacity());
    for (const Leaf& leaf : leaves) {
      sources.push_back({.leaf = &leaf});
      faces.push_back(face_of(leaf, shapes[leaf.base]));
    }
    for (const Mesh& mesh : meshes) {
      for (uint32_t triangle = 0; triangle < mesh.triangles(); ++triangle) {
        faces.push_back(face_of_triangle(sources.emplace_back(Source{.mesh = &mesh, .triangle = triangle})));
      }
    }
  }
};

/// Adds the soup to the slabs from `first` on, and to new ones. Returns the slab of each face, counted from `first`.
std::vector<uint32_t> add_to_slabs(const Soup& soup, const PlaneSearch& search, size_t first,
                                   std::vector<Slab>& slabs) {
  std::vector<Plane> given;
  for (const Slab& slab : std::span(slabs).subspan(first)) given.push_back(slab.plane);
  PlaneCover cover = fit_planes(soup.faces, search, given);
  for (const Plane& plane : std::span(cover.planes).subspan(given.size())) slabs.push_back({plane});
  for (size_t face = 0; face < soup.faces.size(); ++face) {
    slabs[first + cover.plane_of[face]].sources.push_back(soup.sources[face]);
  }
  return std::move(cover.plane_of);
}

/// Neighbours that go to different planes part company. Drawn on both, they overlap where the planes cross.
void fill_cracks(const Mesh& limbs, std::span<const uint32_t> slab_of, const PlaneSearch& search,
                 std::span<Slab> slabs) {
  const Groups pieces = find_pieces(limbs);
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    std::set<uint32_t> used;
    for (const uint32_t triangle : pieces[piece]) used.insert(slab_of[triangle]);
    for (const uint32_t triangle : pieces[piece]) {
      const Source source{.mesh = &limbs, .triangle = triangle};
      const Face face = face_of_triangle(source);
      for (const uint32_t slab : used) {
        const Plane& plane = slabs[slab].plane;
        // Faces that stand across a plane would put a second trunk beside the first.
        const bool fills =
            slab != slab_of[triangle] && cosine_between(plane, face) > 0.7F && search.is_near(plane, face);
        if (fills) slabs[slab].sources.push_back(source);
      }
    }
  }
}

float distance_m(const Plane& plane, const Leaf& leaf, const Mesh& base_leaf) {
  const glm::vec3 normal = glm::conjugate(leaf.rotation) * plane.normal * leaf.scale;
  const float stalk_m = glm::dot(plane.normal, leaf.position) - plane.offset_m;
  float greatest_m = 0;
  for (const Vertex& vertex : base_leaf.vertices) {
    greatest_m = std::max(greatest_m, std::abs(stalk_m + glm::dot(normal, vertex.position)));
  }
  return greatest_m;
}

std::vector<Billboard> billboards_of(const Slab& slab, std::span<const LeafShape> shapes, const BillboardFit& fit) {
  Plane plane = slab.plane;
  if (glm::dot(plane.normal, fit.centre) > plane.offset_m) plane = {-plane.normal, -plane.offset_m};
  std::vector<Face> drawn(slab.sources.size());
  std::ranges::transform(slab.sources, drawn.begin(), [&](const Source& source) {
    if (!source.leaf) return face_of_triangle(source);
    return face_of(as_drawn(*source.leaf, shapes, plane.normal, fit.lay_flat), shapes[source.leaf->base]);
  });
  // An importer would stand the tree on a corner that is under the ground.
  constexpr float ground_m = 0;
  std::vector<Billboard> billboards;
  for (const Rectangle& rectangle : fit_rectangles(drawn, plane, {fit.quad_cost_m2, slab.has_limbs, ground_m})) {
    std::vector<Source>& sources = billboards.emplace_back(Billboard{rectangle.quad}).sources;
    for (const uint32_t face : rectangle.faces) sources.push_back(slab.sources[face]);
  }
  return billboards;
}

BakedTexel overlay(const BakedTexel& leaves, const BakedTexel& wood) {
  const bool leaves_in_front = leaves.depth_m * wood.opacity >= wood.depth_m * leaves.opacity;
  BakedTexel front = leaves_in_front ? leaves : wood;
  front.add(leaves_in_front ? wood : leaves, 1 - front.opacity);
  front.bare_opacity = wood.bare_opacity;
  front.bare_albedo = wood.bare_albedo;
  return front;
}

}  // namespace

std::vector<Slab> fit_slabs(const TreeParts& parts, std::span<const LeafShape> shapes, const SlabFit& fit) {
  std::vector<Slab> slabs;
  PlaneSearch leaves = fit.leaves;
  leaves.tolerance_m -= parts.bulge_m;
  Soup flat({}, parts.leaves, shapes);
  if (fit.spread_leaves) spread_normals(flat.faces, leaves.tolerance_m);
  const Soup bent(parts.bent_leaves, {}, {});
  // Later faces join any near plane at any tilt, so the greater part must choose the planes.
  const bool mostly_bent = area_of(bent.faces) > area_of(flat.faces);
  if (mostly_bent) add_to_slabs(bent, fit.bent_leaves, 0, slabs);
  add_to_slabs(flat, leaves, 0, slabs);
  if (!mostly_bent) add_to_slabs(bent, fit.bent_leaves, 0, slabs);
  const size_t first = fit.wood == Wood::mixed ? 0 : slabs.size();
  if (fit.wood == Wood::planes) {
    for (const Mesh& limbs : parts.limbs) {
      const std::vector<uint32_t> slab_of = add_to_slabs(Soup({&limbs, 1}, {}, {}), fit.limbs, first, slabs);
      if (fit.fill_cracks) fill_cracks(limbs, slab_of, fit.limbs, std::span(slabs).subspan(first));
    }
    for (Slab& slab : std::span(slabs).subspan(first)) slab.has_limbs = true;
  }
  add_to_slabs(Soup(parts.twigs, {}, {}), fit.twigs, first, slabs);
  std::erase_if(slabs, [](const Slab& slab) { return slab.sources.empty(); });
  return slabs;
}

float greatest_distance_m(std::span<const Slab> slabs, const Prototype& prototype) {
  float greatest_m = 0;
  for (const auto& [plane, sources, has_limbs] : slabs) {
    for (const Source& source : sources) {
      greatest_m =
          std::max(greatest_m, source.leaf ? distance_m(plane, *source.leaf, prototype.base_leaves[source.leaf->base])
                                           : distance_m(plane, face_of_triangle(source)));
    }
  }
  return greatest_m;
}

std::vector<Billboard> fit_billboards(std::span<const Slab> slabs, std::span<const LeafShape> shapes,
                                      const BillboardFit& fit) {
  std::vector<std::vector<Billboard>> by_slab(slabs.size());
  parallel_for(slabs.size(), [&](size_t slab) { by_slab[slab] = billboards_of(slabs[slab], shapes, fit); });
  std::vector<Billboard> billboards;
  for (std::vector<Billboard>& some : by_slab) std::ranges::move(some, std::back_inserter(billboards));
  return billboards;
}

uint32_t joint_of(const Billboard& billboard, const Prototype& prototype) {
  std::vector<uint32_t> named(billboard.sources.size());
  std::ranges::transform(billboard.sources, named.begin(), [](const Source& source) {
    return source.leaf ? source.leaf->joint : corner_of(*source.mesh, source.triangle, 0).joint;
  });
  return carrying_joint(prototype.joints, named);
}

Image<BakedTexel> flattened(const Image<BakedTexel>& wood, Image<BakedTexel> leaves) {
  std::ranges::transform(leaves.pixels, wood.pixels, leaves.pixels.begin(), overlay);
  return leaves;
}

std::array<Image<BakedTexel>, 2> bake_layers(const Prototype& prototype, std::span<const LeafShape> shapes,
                                             const Billboard& billboard, glm::ivec2 size, bool lay_flat) {
  const glm::vec3 normal = billboard.quad.normal();
  Canvas wood(prototype, billboard.quad, size);
  Canvas leaves(prototype, billboard.quad, size);
  for (const Source& source : billboard.sources) {
    if (source.leaf) {
      leaves.draw(as_drawn(*source.leaf, shapes, normal, lay_flat), *source.leaf);
    } else {
      const bool is_wood = prototype.materials[source.mesh->material].tissue == Tissue::wood;
      (is_wood ? wood : leaves).draw(*source.mesh, std::span(&source.triangle, 1));
    }
  }
  return {wood.resolve(), leaves.resolve()};
}

}  // namespace forestlod::billboard_clouds
