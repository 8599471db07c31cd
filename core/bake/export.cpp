#include "core/bake/export.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/image/image_files.hpp"
#include "core/tree/export_gltf.hpp"

namespace forestlod {
namespace {

constexpr int gutter_texels = 2;

/// Makes the fullest texels of `block` solid, as many as it covers with what is `owed` before it, and the rest empty.
void make_solid(Image8& image, glm::ivec4 block, int& owed) {
  std::vector<Rgba8*> texels;
  for (int index = 0; index < block.z * block.w; ++index) {
    texels.push_back(&image.at(block.x + index % block.z, block.y + index / block.z));
    owed += texels.back()->a;
  }
  std::ranges::stable_sort(texels, std::greater{}, [](const Rgba8* texel) { return texel->a; });
  for (Rgba8* texel : texels) {
    texel->a = owed > 127 ? 255 : 0;
    owed -= texel->a;
  }
}

/// An alpha test of the covered shares would drop every leaf that is smaller than half a texel. Blocks are small, or a
/// cell's thin rim would be spent on its dense middle.
Texture as_mask(const Atlas& atlas) {
  constexpr int block = 4;
  Texture mask = atlas.albedo;
  mask.mips.resize(1);
  int owed = 0;
  for (const glm::ivec4 cell : atlas.cells) {
    for (int y = 0; y < cell.w; y += block) {
      for (int x = 0; x < cell.z; x += block) {
        make_solid(mask.mips.front(), {cell.x + x, cell.y + y, std::min(block, cell.z), std::min(block, cell.w)}, owed);
      }
    }
  }
  return mask;
}

/// A filtered alpha test keeps only 6/10 of a lone solid texel, and 9/10 of four. Large atlases have few lone texels.
Texture doubled_if_small(Texture mask) {
  constexpr size_t most_texels = size_t{512} * 512;
  const Image8& small = mask.mips.front();
  if (small.pixels.size() > most_texels) return mask;
  Image8 doubled(2 * small.width, 2 * small.height);
  for (int y = 0; y < doubled.height; ++y) {
    for (int x = 0; x < doubled.width; ++x) doubled.at(x, y) = small.at(x / 2, y / 2);
  }
  mask.mips.front() = std::move(doubled);
  return mask;
}

}  // namespace

Json export_atlas(const Atlas& atlas, const std::string& stem, const FileSink& write) {
  Json names = Json::object();
  for (const auto& [kind, texture] : textures_of(atlas)) {
    const std::string name = stem + "_" + kind + ".png";
    write(name, encode_png(texture->mips.front()));
    names[kind] = name;
  }
  return names;
}

std::string level_glb(const Prototype& prototype, std::vector<Mesh> meshes, Mesh quads, const Atlas& atlas) {
  std::vector<Material> materials = prototype.materials;
  if (!quads.indices.empty()) {
    const Atlas mask = with_gutters({.albedo = as_mask(atlas), .cells = atlas.cells}, gutter_texels);
    const glm::vec2 size(mask.albedo.mips.front().width, mask.albedo.mips.front().height);
    for (size_t quad = 0; const glm::vec4 cell : mask.cells) {
      const std::span<Vertex> corners = std::span(quads.vertices).subspan(4 * quad++, 4);
      const glm::vec3 origin = corners[0].position;
      const Quad plane{origin, corners[1].position - origin, corners[3].position - origin};
      for (Vertex& corner : corners) {
        corner.normal = glm::normalize(plane.normal());
        corner.uv = (glm::vec2(cell) + corner.uv * glm::vec2(cell.z, cell.w)) / size;
      }
    }
    quads.material = static_cast<uint32_t>(materials.size());
    materials.push_back({"baked leaves", doubled_if_small(mask.albedo), Tissue::leaf, true});
    meshes.push_back(std::move(quads));
  }
  // glTF would read the crown's shade as transparency.
  for (Mesh& mesh : meshes) {
    for (Vertex& vertex : mesh.vertices) vertex.colour.a = 255;
  }
  return encode_glb(prototype.name, meshes, materials);
}

Json export_level(const std::string& stem, const Prototype& prototype, std::vector<Mesh> meshes, const Mesh& quads,
                  const Atlas& atlas, const FileSink& write) {
  const size_t triangles = count_triangles(meshes) + quads.triangles();
  write(stem + ".glb", level_glb(prototype, std::move(meshes), quads, atlas));
  return {{"file", stem + ".glb"},
          {"triangles", triangles},
          {"images",
           quads.indices.empty() ? Json::object() : export_atlas(with_gutters(atlas, gutter_texels), stem, write)}};
}

}  // namespace forestlod
