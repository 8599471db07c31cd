#include "core/tree/paint/materials.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/image/mipmaps.hpp"
#include "core/tree/paint/normal_map.hpp"
#include "core/tree/paint/paint.hpp"

namespace forestlod {
namespace {

/// A painted normal map would not fit a bound albedo, so that has none unless one is bound too.
Material make_material(Material material, const BoundSurface& bound, const auto& paint) {
  Painting painting = bound.albedo.image ? Painting{*bound.albedo.image} : paint();
  if (bound.normal.image) painting.normal = *bound.normal.image;
  const Wrap wrap = material.tissue == Tissue::wood ? Wrap::repeat : Wrap::clamp;
  material.albedo = (material.cutout ? cutout_texture : opaque_texture)(std::move(painting.albedo), wrap);
  if (!painting.normal.pixels.empty()) material.normal = normal_texture(std::move(painting.normal), wrap);
  return material;
}

Material modelled_leaf_material(const Species& species) {
  return make_material({.name = "leaves", .tissue = Tissue::leaf}, species.textures.leaf,
                       [&] { return paint_leaf(species.leaf); });
}

Material card_material(const Species& species) {
  return make_material({.name = "leaves", .tissue = Tissue::leaf, .cutout = true}, species.textures.card, [&] {
    // About as large as a leaf on the card, so that it does not alias.
    const std::vector<Image8> mips = modelled_leaf_material(species).albedo.mips;
    const auto sprite = std::ranges::find_if(mips, [](const Image8& mip) { return mip.height <= 192; });
    return paint_card(species.leaf, *sprite, species.bark, species.mesh.card_leaves);
  });
}

}  // namespace

TreeMaterials paint_materials(const Species& species, Grade grade) {
  TreeMaterials materials;
  parallel_for(2, [&](size_t job) {
    if (job == 0) {
      materials.bark = make_material({"bark"}, species.textures.bark, [&] { return paint_bark(species.bark); });
    } else {
      materials.leaves = grade == Grade::film ? modelled_leaf_material(species) : card_material(species);
    }
  });
  return materials;
}

}  // namespace forestlod
