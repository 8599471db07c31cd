#include "core/tree/import/formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/base/files.hpp"

namespace forestlod {
namespace {

constexpr std::array<std::string_view, 5> model_extensions{".gltf", ".glb", ".obj", ".fbx", ".dae"};

bool has_extension(const std::filesystem::path& file, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, lower_extension(file)) > 0;
}

}  // namespace

bool is_model_file(const std::filesystem::path& file) {
  return std::ranges::count(model_extensions, lower_extension(file)) > 0;
}

bool is_gltf(const std::filesystem::path& file) { return has_extension(file, {".gltf", ".glb"}); }

std::optional<std::string_view> export_advice(const std::filesystem::path& file) {
  if (has_extension(file, {".spm", ".srt", ".st", ".st9"})) {
    return "a SpeedTree file cannot be read; open the tree's .spm in the SpeedTree Modeler, and export a mesh as FBX "
           "or OBJ with PNG or TGA textures";
  }
  if (has_extension(file, {".uasset", ".umap"})) {
    return "an Unreal file cannot be read; in the editor's Content Browser, export the tree's static mesh as FBX or "
           "glTF, and its textures as PNG or TGA";
  }
  if (has_extension(file, {".usd", ".usda", ".usdc", ".usdz"})) {
    return "a USD file cannot be read; import it into Blender or Houdini, and export the tree as GLB or FBX";
  }
  if (has_extension(file, {".blend", ".max", ".ma", ".mb", ".c4d"})) {
    return "a modelling program's own file cannot be read; export the tree from that program as GLB or FBX";
  }
  return std::nullopt;
}

void require_model_file(const std::filesystem::path& file) {
  if (const auto advice = export_advice(file)) throw InputError(fmt::format("{}: {}", file.string(), *advice));
  if (is_model_file(file)) return;
  throw InputError(
      fmt::format("{}: not a model file; use one of {}", file.string(), fmt::join(model_extensions, ", ")));
}

}  // namespace forestlod
