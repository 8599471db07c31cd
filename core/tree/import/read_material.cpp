#include "core/tree/import/read_material.hpp"

#include <assimp/GltfMaterial.h>
#include <assimp/scene.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/image/image_files.hpp"
#include "core/image/mipmaps.hpp"
#include "core/tree/import/formats.hpp"
#include "core/tree/import/maps.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

/// Empty where there is none.
std::string texture_name(const aiMaterial& material, aiTextureType type) {
  aiString name;
  material.GetTexture(type, 0, &name);
  return name.C_Str();
}

/// The first of `slots` that has a texture, or else the first of all.
aiTextureType first_filled(const aiMaterial& material, std::initializer_list<aiTextureType> slots) {
  const auto* found =
      std::ranges::find_if(slots, [&](aiTextureType slot) { return !texture_name(material, slot).empty(); });
  return found != slots.end() ? *found : *slots.begin();
}

aiTextureType colour_slot(const aiMaterial& material) {
  return first_filled(material, {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR});
}

/// OBJ's `bump` and FBX's `Bump` are read as heights, but exporters put normal maps there too.
aiTextureType normal_slot(const aiMaterial& material) {
  return first_filled(material, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT});
}

/// The one whose texture coordinates and wrapping all the maps use.
aiTextureType leading_slot(const aiMaterial& material) {
  return first_filled(material, {colour_slot(material), aiTextureType_OPACITY, normal_slot(material)});
}

/// OBJ, FBX and Collada have no slot for it, so exporters borrow one.
aiTextureType translucency_slot(const aiMaterial& material) {
  if (!texture_name(material, aiTextureType_TRANSMISSION).empty()) return aiTextureType_TRANSMISSION;
  for (int type = 1; type <= AI_TEXTURE_TYPE_MAX; ++type) {
    const auto slot = static_cast<aiTextureType>(type);
    const std::string path = texture_name(material, slot);
    if (slot == aiTextureType_OPACITY || path == texture_name(material, colour_slot(material))) continue;
    const std::string name = lower_case(path.substr(path.find_last_of("/\\") + 1));
    for (const char* word : {"translucen", "transmission", "subsurface", "_sss"}) {
      if (name.find(word) != std::string::npos) return slot;
    }
  }
  return aiTextureType_TRANSMISSION;
}

template <class Value>
Value property(const aiMaterial& material, const char* key, unsigned type, unsigned index, Value fallback) {
  material.Get(key, type, index, fallback);
  return fallback;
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

UvMapping mapping_of(const aiMaterial& material, aiTextureType slot, const fs::path& model_file) {
  const aiUVTransform transform = property(material, AI_MATKEY_UVTRANSFORM(slot, 0), aiUVTransform());
  UvMapping mapping{.channel = static_cast<unsigned>(property(material, AI_MATKEY_UVWSRC(slot, 0), 0))};
  const glm::mat3 flip_v(1, 0, 0, 0, -1, 0, 0, 1, 1);
  const glm::mat3 scale_and_move(transform.mScaling.x, 0, 0, 0, transform.mScaling.y, 0, transform.mTranslation.x,
                                 transform.mTranslation.y, 1);
  mapping.image_from_mesh =
      is_gltf(model_file) ? gltf_transform(transform) * flip_v : glm::mat3x2(flip_v * scale_and_move);
  return mapping;
}

class MaterialReader {
 public:
  MaterialReader(const MaterialInput& input, const MaterialFiles& files, Notes& notes)
      : input_(input), material_(input.material), files_(files), notes_(notes) {
    const int wrap = property(material_, AI_MATKEY_MAPPINGMODE_U(leading_slot(material_), 0), 0);
    source = {.name = material_.GetName().C_Str(), .wrap = wrap == aiTextureMapMode_Clamp ? Wrap::clamp : Wrap::repeat};
    if (wrap == aiTextureMapMode_Mirror) note("its texture repeats without mirroring");
    read_colour_and_opacity();
    read_normals();
    read_translucency();
    note_what_is_left_out();
  }

  SourceMaterial source;

 private:
  const fs::path& model() const { return files_.files.model(); }
  void note(std::string_view line) { notes_.push_back(fmt::format("material \"{}\": {}", source.name, line)); }

  /// The name in that slot, which then counts as dealt with.
  std::string take(aiTextureType slot) { return *taken_.insert(texture_name(material_, slot)).first; }

  std::optional<Image8> load(const std::string& name) {
    if (name.empty()) return std::nullopt;
    if (const aiTexture* embedded = files_.scene.GetEmbeddedTexture(name.c_str())) {
      // These formats embed whole files, whose length assimp gives as the width.
      return decode_image({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth},
                          fmt::format("{}: embedded texture {}", model().string(), name));
    }
    const std::optional<fs::path> file = files_.files.find(name);
    if (!file) {
      note(fmt::format("texture {} is missing", name));
      return std::nullopt;
    }
    return read_image(*file);
  }

  /// The tree is sound without such a map, so one that cannot be used is only noted.
  std::optional<Image8> or_note(const std::function<std::optional<Image8>()>& load_map) {
    try {
      return load_map();
    } catch (const InputError& error) {
      note(fmt::format("a map is not used: {}", error.what()));
      return std::nullopt;
    }
  }

  std::optional<Image8> load_detail(aiTextureType slot) {
    const std::string name = take(slot);
    if (name.empty()) return std::nullopt;
    if (mapping_of(material_, slot, model()) == read_uv_mapping(material_, model()))
      return or_note([&] { return load(name); });
    note(fmt::format("texture {} is not used, since its coordinates are not those of the colour", name));
    return std::nullopt;
  }

  AlphaUse alpha_use(bool has_opacity_map) const {
    if (has_opacity_map) return AlphaUse::declared;
    if (is_gltf(model())) {
      if (property(material_, AI_MATKEY_GLTF_ALPHAMODE, aiString("OPAQUE")) != aiString("OPAQUE"))
        return AlphaUse::declared;
      if (!input_.bound.colour.image) return AlphaUse::ignored;
    }
    // Game engines keep gloss in the alpha of bark.
    return input_.tissue == Tissue::wood ? AlphaUse::ignored : AlphaUse::undeclared;
  }

  void read_colour_and_opacity() {
    const BoundMaps& bound = input_.bound;
    const std::string colour_name = take(colour_slot(material_));
    std::string opacity_name = take(aiTextureType_OPACITY);
    // One image often has both, and then a bound colour takes its place for both.
    if (bound.colour.image && opacity_name == colour_name) opacity_name.clear();
    const bool has_opacity_map = bound.opacity.image || !opacity_name.empty();
    source.alpha = alpha_use(has_opacity_map);
    source.names_texture = bound.colour.image || !colour_name.empty() || has_opacity_map;

    std::optional<Image8> colour = bound.colour.image ? *bound.colour.image : load(colour_name);
    const bool jpeg = lower_extension(colour_name) == ".jpg" || lower_extension(colour_name) == ".jpeg";
    if (!colour && !colour_name.empty() && !has_opacity_map && source.alpha != AlphaUse::ignored && !jpeg)
      source.missing_opacity = colour_name;
    // Only in glTF does the colour multiply the map. Elsewhere, or with no map, it is the editor's stand-in for one.
    if (!colour || (is_gltf(model()) && !colour_name.empty())) {
      const aiColor3D factor = property(material_, AI_MATKEY_COLOR_DIFFUSE, aiColor3D(1));
      source.factor = {factor.r, factor.g, factor.b};
    }
    source.has_colour_map = colour.has_value();
    if (colour) source.image = std::move(*colour);

    if (const std::optional<Image8> opacity = bound.opacity.image ? *bound.opacity.image : load(opacity_name)) {
      source.image = with_opacity(source.image, *opacity, source.wrap);
    } else if (has_opacity_map) {
      source.missing_opacity = opacity_name;
    }
    if (source.alpha == AlphaUse::ignored) {
      for (Rgba8& texel : source.image.pixels) texel.a = 255;
    } else if (property(material_, AI_MATKEY_GLTF_ALPHAMODE, aiString()) == aiString("MASK")) {
      move_cutoff(source.image, property(material_, AI_MATKEY_GLTF_ALPHACUTOFF, alpha_cutoff));
    }
  }

  void read_normals() {
    const aiTextureType slot = normal_slot(material_);
    const std::string name = take(slot);
    const BoundImage& bound = input_.bound.normal;
    std::optional<Image8> normals = bound.image ? *bound.image : load_detail(slot);
    if (!normals) return;
    if (!is_normal_map(*normals)) {
      note(fmt::format("texture {} is not used, since it is not a normal map in tangent space",
                       bound.image ? bound.file.filename().string() : name));
      return;
    }
    scale_normals(*normals, bound.image ? 1 : property(material_, AI_MATKEY_GLTF_TEXTURE_SCALE(slot, 0), 1.0F));
    source.normal = std::move(*normals);
  }

  /// assimp does not read KHR_materials_diffuse_transmission.
  std::optional<JsonNode> diffuse_transmission() const {
    if (files_.gltf == nullptr || !input_.gltf_index) return std::nullopt;
    const auto extensions = files_.gltf->list("materials")[*input_.gltf_index].find("extensions");
    return extensions ? extensions->find("KHR_materials_diffuse_transmission") : std::nullopt;
  }

  void read_diffuse_transmission(const JsonNode& extension) {
    const auto load_texture = [&]() -> std::optional<Image8> {
      const auto texture = extension.find("diffuseTransmissionTexture");
      if (!texture) return std::nullopt;
      const auto [name, bytes] = files_.gltf->image(*texture, SIZE_MAX);
      if (bytes) return decode_image(*bytes, name);
      note(fmt::format("texture {} is missing", name));
      return std::nullopt;
    };
    const auto factor = extension.find("diffuseTransmissionFactor");
    source.translucency = channel_of(or_note(load_texture).value_or(white), Channel::alpha,
                                     factor ? static_cast<float>(factor->number({0, 1})) : 0);
    if (extension.find("diffuseTransmissionColorTexture") || extension.find("diffuseTransmissionColorFactor"))
      note("the light that passes through takes the leaf's colour, not its diffuse transmission colour");
  }

  void read_translucency() {
    const aiTextureType slot = translucency_slot(material_);
    take(slot);
    if (const auto& bound = input_.bound.translucency.image) {
      source.translucency = channel_of(*bound, Channel::brightest, 1);
    } else if (const auto extension = diffuse_transmission()) {
      read_diffuse_transmission(*extension);
    } else if (const float factor = property(material_, AI_MATKEY_TRANSMISSION_FACTOR, 0.0F);
               factor > 0 && is_gltf(model())) {
      source.translucency = channel_of(load_detail(aiTextureType_TRANSMISSION).value_or(white), Channel::red, factor);
    } else if (const std::optional<Image8> map = is_gltf(model()) ? std::nullopt : load_detail(slot)) {
      source.translucency = channel_of(*map, Channel::brightest, 1);
    }
  }

  void note_what_is_left_out() {
    std::set<std::string> unused;
    for (int type = 1; type <= AI_TEXTURE_TYPE_MAX; ++type) {
      const std::string name = texture_name(material_, static_cast<aiTextureType>(type));
      // assimp names an embedded image "*" and a number.
      if (!name.empty() && !taken_.contains(name))
        unused.insert(name.starts_with('*') ? "its other embedded maps" : name);
    }
    if (!unused.empty())
      note(fmt::format("only colour, opacity, normal and translucency maps are used, not {}", fmt::join(unused, ", ")));
    if (const float opacity = property(material_, AI_MATKEY_OPACITY, 1.0F); opacity < 0.99F)
      note(fmt::format("its overall opacity of {:.2f} is taken as 1", opacity));
  }

  static inline const Image8 white{1, 1, Rgba8(255)};

  const MaterialInput& input_;
  const aiMaterial& material_;
  const MaterialFiles& files_;
  Notes& notes_;
  std::set<std::string> taken_;
};

}  // namespace

UvMapping read_uv_mapping(const aiMaterial& material, const fs::path& model_file) {
  return mapping_of(material, leading_slot(material), model_file);
}

SourceMaterial read_material(const MaterialInput& input, const MaterialFiles& files, Notes& notes) {
  return MaterialReader(input, files, notes).source;
}

SourceMaterial plain_material(const SourceMaterial& material) {
  return {.name = material.name, .factor = material.factor * mean_colour(material.image), .names_texture = true};
}

}  // namespace forestlod
