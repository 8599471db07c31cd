#include "core/trace/tree_surface.hpp"

namespace forestlod {
namespace glsl {
#include "shaders/common/translucency_map.glsl"
}  // namespace glsl

namespace {

glm::vec3 with_normal_map(glm::vec3 texel, const SurfacePoint& point, glm::vec3 to_eye) {
  const auto corner = [&](size_t index) -> const Vertex& { return point.mesh.vertices[point.vertex(index)]; };
  return glsl::mapped_normal(point.normal(), texel, corner(1).position - corner(0).position,
                             corner(1).uv - corner(0).uv, corner(2).position - corner(0).position,
                             corner(2).uv - corner(0).uv, to_eye);
}

}  // namespace

glsl::Surface tree_surface(const Hit& hit, const Environment& environment, glm::vec3 eye) {
  const Tree& tree = *hit.tree;
  const Material& material = hit.stand->prototype.materials[hit.point.mesh.material];
  const glsl::Crown& crown = hit.stand->crown;
  const bool leaf = material.tissue == Tissue::leaf;

  glm::vec3 albedo = albedo_at(material, hit.point) * tree.tint;
  if (environment.autumn > 0 || environment.drop > 0 || environment.spring > 0) {
    const glsl::Season season = season_of(environment.season(), crown, tree.random);
    albedo = leaf ? glsl::turned(albedo * spring_tint(season, crown),
                                 leaf_turn(season, crown, glsl::turn_order(hit.point.leaf_order())))
                  : albedo * shade_lifted(season, hit.point.crown_shade());
  }
  glm::vec3 normal = hit.point.normal();
  float translucency = crown.translucency;
  if (const Texture& map = material.normal; environment.normal_maps && !map.mips.empty()) {
    const glm::vec4 texel = sample_bilinear(map.mips.front(), map.wrap, hit.point.uv(), decode_unorm);
    normal = with_normal_map(texel, hit.point,
                             glm::conjugate(hit.turn) * turn_to_tree(tree, glm::normalize(eye - hit.position)));
    translucency = glsl::mapped_translucency(texel.a, translucency);
  }
  return {.position = hit.position,
          .albedo = albedo,
          .normal = turn_to_world(tree, hit.turn * normal),
          .outward = crown_outward(tree, crown, hit.point.position()),
          .translucency = translucency,
          .leaf_share = leaf ? 1.0F : 0.0F,
          .level = 0};
}

}  // namespace forestlod
