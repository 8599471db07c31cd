#include "core/tree/species/bound_textures.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/image/image_files.hpp"
#include "core/image/mipmaps.hpp"
#include "core/tree/species/species.hpp"

namespace forestlod {
namespace {

auto& image_in(auto& textures, const TextureSlot& slot) { return textures.*slot.surface.*slot.map; }

}  // namespace

BoundImage read_bound_image(const JsonNode& path) {
  const std::filesystem::path file = canonical(path.existing_file());
  try {
    return {file, std::make_shared<Image8>(read_image(file))};
  } catch (const InputError& error) {
    path.fail(error.what());
  }
}

void read_textures(const JsonNode& object, BoundTextures& textures) {
  std::array<std::string_view, texture_slots.size()> names;
  std::ranges::transform(texture_slots, names.begin(), &TextureSlot::name);
  object.allow_keys(names);
  for (const TextureSlot& slot : texture_slots) {
    if (const auto path = object.find(slot.name)) image_in(textures, slot) = read_bound_image(*path);
  }
  const auto& card = textures.card.albedo.image;
  if (card && std::ranges::none_of(card->pixels, [](Rgba8 texel) { return texel.a >= alpha_cutoff * 255; })) {
    object.at("card_albedo").fail("this image is transparent all over; leaves need an alpha of a half or more");
  }
}

Json textures_to_json(const BoundTextures& textures) {
  Json object = Json::object();
  for (const TextureSlot& slot : texture_slots) {
    if (const BoundImage& bound = image_in(textures, slot); bound.image) object[slot.name] = bound.file.string();
  }
  return object;
}

Digest species_digest(const Species& species) {
  Hasher hasher;
  hasher(json_text(species_to_json(species)));
  for (const TextureSlot& slot : texture_slots) {
    if (const auto& image = image_in(species.textures, slot).image) hasher(*image);
  }
  return hasher.digest;
}

}  // namespace forestlod
