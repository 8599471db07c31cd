// A cluster of a base leaf, placed as the leaf in its item's part.
#define OWN_VERTICES
#include "shaders/common/traversal/cluster_patch.glsl"
#include "shaders/leaf_splats/buffers.glsl"

vec4 patch_vertex(Patch shown, uint index, uint slot) {
  PackedLeaf stored = Leaves(stands[pass.stand].leaves).at[shown.item.part];
  PlacedLeaf leaf = unpack_leaf(stored, stands[pass.stand].leaf_range);
  ClusterVertex vertex = packed_vertex(shown.cluster, index);
  vec3 from_stalk = rotate(leaf.rotation, position_of(vertex, Bases(stands[pass.stand].bases).at[leaf.base].grid) * leaf.scale);
  MaterialPoint made;
  vec4 clip = mesh_vertex(trees[shown.item.tree], leaf.joint, leaf.position + from_stalk, vec4(from_stalk, order_of(stored)),
                          rotate(leaf.rotation, normal_of(vertex)), uv_of(shown.cluster, vertex),
                          unpackUnorm4x8(vertex.colour) * vec4(unpackUnorm4x8(stored.colour_order).rgb, 1.0), 0.0, made);
  AT(point, slot) = made;
  return clip;
}
