#include "core/tree/import/read_material.hpp"

#include <assimp/GltfMaterial.h>
#include <assimp/scene.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/image/image_files.hpp"
#include "core/image/mipmaps.hpp"
#include "core/image/sampling.hpp"
#include "core/tree/import/file_checks.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

std::string without_percent_escapes(std::string_view uri) {
  std::string text;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t code = 0;
    const char* digits = uri.data() + i + 1;
    const bool escape =
        uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    text += escape ? static_cast<char>(code) : uri[i];
    if (escape) i += 2;
  }
  return text;
}

/// `folder / relative`, spelt as on the disk where only the letter case differs.
fs::path in_any_case(fs::path folder, const fs::path& relative) {
  std::error_code unreadable;
  for (const fs::path& step : relative) {
    fs::path next = folder / step;
    if (!fs::exists(next, unreadable)) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
        if (lower_case(entry.path().filename().string()) == lower_case(step.string())) next = entry;
      }
    }
    folder = next;
  }
  return folder;
}

/// Models often name a texture by its path on the artist's machine.
std::optional<fs::path> find_texture(const fs::path& model_file, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path folder = model_file.has_parent_path() ? model_file.parent_path() : ".";
  std::error_code unreadable;
  for (const fs::path path : {name, without_percent_escapes(name)}) {
    for (const fs::path& place :
         {path, path.filename(), "textures" / path.filename(), "../textures" / path.filename()}) {
      fs::path file = in_any_case(folder, place);
      if (fs::is_regular_file(file, unreadable)) return file;
    }
  }
  return std::nullopt;
}

std::optional<Image8> load_texture(const std::string& name, const aiScene& scene, const fs::path& model_file) {
  if (const aiTexture* embedded = scene.GetEmbeddedTexture(name.c_str())) {
    // These formats embed whole files, whose length assimp gives as the width.
    return decode_image({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth},
                        fmt::format("{}: embedded texture {}", model_file.string(), name));
  }
  const std::optional<fs::path> file = find_texture(model_file, name);
  return file ? std::optional(read_image(*file)) : std::nullopt;
}

/// Empty where there is none.
std::string texture_name(const aiMaterial& material, aiTextureType type) {
  aiString name;
  material.GetTexture(type, 0, &name);
  return name.C_Str();
}

aiTextureType colour_slot(const aiMaterial& material) {
  return material.GetTextureCount(aiTextureType_DIFFUSE) > 0 ? aiTextureType_DIFFUSE : aiTextureType_BASE_COLOR;
}

template <class Value>
Value property(const aiMaterial& material, const char* key, unsigned type, unsigned index, Value fallback) {
  material.Get(key, type, index, fallback);
  return fallback;
}

/// The result has the finer size of the two. A map with no alpha of its own gives its grey.
Image8 with_opacity(const Image8& colour, const Image8& opacity, Wrap wrap) {
  const bool has_alpha = std::ranges::any_of(opacity.pixels, [](Rgba8 texel) { return texel.a < 255; });
  Image8 image(std::max(colour.width, opacity.width), std::max(colour.height, opacity.height));
  const auto texel_of = [&](const Image8& map, int x, int y) {
    if (map.pixels.size() == image.pixels.size()) return map.at(x, y);
    const glm::vec2 uv = (glm::vec2(x, y) + 0.5F) / glm::vec2(image.width, image.height);
    return encode_unorm(sample_bilinear(map, wrap, uv, decode_unorm));
  };
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      image.at(x, y) = texel_of(colour, x, y);
      image.at(x, y).a = texel_of(opacity, x, y)[has_alpha ? 3 : 1];
    }
  }
  return image;
}

/// Moves the alpha `cutoff` to `alpha_cutoff`, and keeps 0 and 1.
void move_cutoff(Image8& image, float cutoff) {
  std::array<uint8_t, 256> codes{};
  for (size_t code = 0; code < codes.size(); ++code) {
    const float alpha = static_cast<float>(code) / 255;
    const float moved = alpha < cutoff ? alpha_cutoff * alpha / cutoff
                                       : glm::mix(alpha_cutoff, 1.0F, (alpha - cutoff) / std::max(1 - cutoff, 1e-6F));
    codes[code] = encode_unorm(glm::vec4(moved)).a;
  }
  for (Rgba8& texel : image.pixels) texel.a = codes[texel.a];
}

AlphaUse alpha_use(const aiMaterial& material, std::optional<Tissue> tissue, const fs::path& model_file) {
  if (is_gltf(model_file)) {
    const aiString mode = property(material, AI_MATKEY_GLTF_ALPHAMODE, aiString("OPAQUE"));
    return mode == aiString("OPAQUE") ? AlphaUse::ignored : AlphaUse::declared;
  }
  if (material.GetTextureCount(aiTextureType_OPACITY) > 0) return AlphaUse::declared;
  // Game engines keep gloss in the alpha of bark.
  return tissue == Tissue::wood ? AlphaUse::ignored : AlphaUse::undeclared;
}

void note_what_is_left_out(const aiMaterial& material, Notes& notes) {
  const std::string name = material.GetName().C_Str();
  std::set<std::string> unused;
  for (int type = 1; type <= AI_TEXTURE_TYPE_MAX; ++type) unused.insert(texture_name(material, aiTextureType(type)));
  unused.erase("");
  unused.erase(texture_name(material, colour_slot(material)));
  unused.erase(texture_name(material, aiTextureType_OPACITY));
  if (!unused.empty()) {
    // assimp names an embedded image "*" and a number.
    if (std::erase_if(unused, [](const std::string& image) { return image.starts_with('*'); }) > 0)
      unused.insert("its other embedded maps");
    notes.push_back(
        fmt::format("material \"{}\": only colour and opacity maps are used, not {}", name, fmt::join(unused, ", ")));
  }
  if (const float opacity = property(material, AI_MATKEY_OPACITY, 1.0F); opacity < 0.99F) {
    notes.push_back(fmt::format("material \"{}\": its overall opacity of {:.2f} is taken as 1", name, opacity));
  }
  if (property(material, AI_MATKEY_MAPPINGMODE_U(colour_slot(material), 0), 0) == aiTextureMapMode_Mirror) {
    notes.push_back(fmt::format("material \"{}\": its texture repeats without mirroring", name));
  }
}

/// assimp gives KHR_texture_transform about the image's centre, with v up. This restores the file's offset.
glm::mat3x2 gltf_transform(const aiUVTransform& transform) {
  const float cos = std::cos(-transform.mRotation);
  const float sin = std::sin(-transform.mRotation);
  const glm::vec2 scale(transform.mScaling.x, transform.mScaling.y);
  const glm::vec2 offset(transform.mTranslation.x - scale.x * (1 + sin - cos) / 2,
                         scale.y * (sin + cos - 1) / 2 + 1 - scale.y - transform.mTranslation.y);
  return {glm::vec2(cos, -sin) * scale.x, glm::vec2(sin, cos) * scale.y, offset};
}

}  // namespace

UvMapping read_uv_mapping(const aiMaterial& material, const fs::path& model_file) {
  const aiTextureType slot = colour_slot(material);
  const aiUVTransform transform = property(material, AI_MATKEY_UVTRANSFORM(slot, 0), aiUVTransform());
  UvMapping mapping{.channel = static_cast<unsigned>(property(material, AI_MATKEY_UVWSRC(slot, 0), 0))};
  const glm::mat3 flip_v(1, 0, 0, 0, -1, 0, 0, 1, 1);
  const glm::mat3 scale_and_move(transform.mScaling.x, 0, 0, 0, transform.mScaling.y, 0, transform.mTranslation.x,
                                 transform.mTranslation.y, 1);
  mapping.image_from_mesh =
      is_gltf(model_file) ? gltf_transform(transform) * flip_v : glm::mat3x2(flip_v * scale_and_move);
  return mapping;
}

SourceMaterial read_material(const aiMaterial& material, std::optional<Tissue> tissue, const aiScene& scene,
                             const fs::path& model_file, Notes& notes) {
  const std::string colour_name = texture_name(material, colour_slot(material));
  const std::string opacity_name = texture_name(material, aiTextureType_OPACITY);
  const int wrap = property(material, AI_MATKEY_MAPPINGMODE_U(colour_slot(material), 0), 0);
  SourceMaterial source{.name = material.GetName().C_Str(),
                        .wrap = wrap == aiTextureMapMode_Clamp ? Wrap::clamp : Wrap::repeat,
                        .names_texture = !colour_name.empty() || !opacity_name.empty(),
                        .alpha = alpha_use(material, tissue, model_file)};
  const auto load = [&](const std::string& name, bool holds_opacity) -> std::optional<Image8> {
    if (name.empty()) return std::nullopt;
    std::optional<Image8> image = load_texture(name, scene, model_file);
    if (!image) notes.push_back(fmt::format("material \"{}\": texture {} is missing", source.name, name));
    if (!image && holds_opacity) source.missing_opacity = name;
    return image;
  };
  const bool jpeg = lower_extension(colour_name) == ".jpg" || lower_extension(colour_name) == ".jpeg";
  std::optional<Image8> colour = load(colour_name, opacity_name.empty() && source.alpha != AlphaUse::ignored && !jpeg);

  // Only in glTF does the colour multiply the map. Elsewhere it is the editor's stand-in for it.
  if (!colour || is_gltf(model_file)) {
    const aiColor3D factor = property(material, AI_MATKEY_COLOR_DIFFUSE, aiColor3D(1));
    source.factor = {factor.r, factor.g, factor.b};
  }
  if (colour) source.image = std::move(*colour);
  if (const auto opacity = load(opacity_name, true)) source.image = with_opacity(source.image, *opacity, source.wrap);
  if (source.alpha == AlphaUse::ignored) {
    for (Rgba8& texel : source.image.pixels) texel.a = 255;
  } else if (property(material, AI_MATKEY_GLTF_ALPHAMODE, aiString()) == aiString("MASK")) {
    move_cutoff(source.image, property(material, AI_MATKEY_GLTF_ALPHACUTOFF, alpha_cutoff));
  }
  note_what_is_left_out(material, notes);
  return source;
}

}  // namespace forestlod
