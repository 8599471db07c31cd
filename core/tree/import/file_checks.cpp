#include "core/tree/import/file_checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/image/image_files.hpp"
#include "core/tree/import/formats.hpp"
#include "core/tree/import/limits.hpp"
#include "core/tree/import/text_checks.hpp"

namespace forestlod {
namespace {

/// A JPEG's size may come after a thumbnail and a colour profile.
constexpr size_t image_header_bytes = 256 << 10;

MtlFiles check_obj_files(ModelFiles& files, size_t bytes, const MaterialChoices& choices, Notes& notes) {
  constexpr size_t block_bytes = 1 << 20;
  ObjChecker checker(bytes, files.model().string());
  for (size_t offset = 0; offset < bytes; offset += block_bytes)
    checker.read(read_part(files.model(), offset, block_bytes));
  ObjMaterials materials = checker.finish(notes);
  MtlFiles mtls{.used = materials.used};
  std::erase_if(materials.used, [&](const std::string& name) { return choices.textures.contains(name); });
  for (const std::string& name : materials.files) {
    auto mtl = files.find(name);
    // assimp then reads the one that is named as the model is, and says so.
    if (!mtl) mtl = files.find(files.model().filename().replace_extension(".mtl").string());
    if (!mtl) {
      mtls.missing.insert(name);
      continue;
    }
    const std::string text = with_opacity_as_map_d(read_file(*mtl));
    mtls.found.insert(mtl->filename().string());
    mtls.defined.merge(materials_in_mtl(text));
    if (text.find(" -s ") != std::string::npos || text.find(" -o ") != std::string::npos)
      notes.push_back(fmt::format("the texture options -s and -o in {} are not applied", mtl->filename().string()));
    for (const std::string& map : maps_in_mtl(text, materials.used)) {
      if (const auto image = files.find(map))
        refuse_large_image(read_part(*image, 0, image_header_bytes), image->string());
    }
  }
  return mtls;
}

void check_gltf_images(const Gltf& gltf, const MaterialChoices& choices) {
  std::set<std::optional<size_t>> used;
  for (const GltfOutline::Node& node : gltf.outline.nodes) used.insert(node.materials.begin(), node.materials.end());
  for (const std::optional<size_t> index : used) {
    if (!index) continue;
    const JsonNode& material = gltf.file.list("materials")[*index];
    if (material.find("name") && choices.textures.contains(material.at("name").string())) continue;
    const auto pbr = material.find("pbrMetallicRoughness");
    const auto texture = pbr ? pbr->find("baseColorTexture") : std::nullopt;
    if (!texture) continue;
    const auto [name, bytes] = gltf.file.image(*texture, image_header_bytes);
    if (bytes) refuse_large_image(*bytes, fmt::format("{}: {}", gltf.file.root().where(), name));
  }
}

std::optional<Gltf> check_gltf(ModelFiles& files, size_t bytes, const MaterialChoices& choices, Notes& notes) {
  const auto read = [&files](const std::string& uri, size_t offset, size_t length) {
    const auto file = uri.empty() ? files.model() : files.find(uri);
    return file ? std::optional(read_part(*file, offset, length)) : std::nullopt;
  };
  Gltf gltf{GltfFile(read, bytes, files.model().string())};
  // Version 1 has objects in place of lists, and none of what is looked for here.
  if (const auto nodes = gltf.file.root().find("nodes"); nodes && nodes->is_object()) return std::nullopt;
  gltf.outline = read_gltf_outline(gltf.file);
  check_gltf_images(gltf, choices);
  if (const size_t unused = gltf.outline.unused_meshes; unused > 0)
    notes.push_back(fmt::format("{} meshes are on no node of its scene, and are left out", unused));
  return gltf;
}

}  // namespace

std::optional<std::string> MtlFiles::loss_of(const std::string& material) const {
  if (defined.contains(material)) return std::nullopt;
  if (!missing.empty()) return fmt::format("its MTL file {} is missing", fmt::join(missing, " or "));
  if (found.empty() || !used.contains(material)) return std::nullopt;
  return fmt::format("it is not in {}", fmt::join(found, " or "));
}

CheckedFile check_model_file(ModelFiles& files, const MaterialChoices& choices, Notes& notes) {
  const std::filesystem::path& file = files.model();
  std::error_code error;
  const uintmax_t bytes = file_size(file, error);
  if (error) throw InputError(fmt::format("{}: cannot be read: {}", file.string(), error.message()));
  if (bytes == 0) throw InputError(fmt::format("{}: the file is empty", file.string()));
  check_model_limit(bytes, max_model_bytes, "bytes", file.string());
  if (lower_extension(file) == ".obj") return {.mtls = check_obj_files(files, bytes, choices, notes)};
  if (lower_extension(file) == ".dae") check_collada(read_file(file), file.string());
  return {.gltf = is_gltf(file) ? check_gltf(files, bytes, choices, notes) : std::nullopt};
}

}  // namespace forestlod
