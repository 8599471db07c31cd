#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string_view>

#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/image/image.hpp"

// A user's own images, which take the place of painted ones: the "textures" of a species file.

namespace forestlod {

struct Species;

struct BoundImage {
  /// Absolute.
  std::filesystem::path file;
  /// Null when nothing is bound.
  std::shared_ptr<const Image8> image;
};

struct BoundSurface {
  BoundImage albedo;
  BoundImage normal;
};

struct BoundTextures {
  BoundSurface card;
  BoundSurface leaf;
  BoundSurface bark;
};

struct TextureSlot {
  std::string_view name;
  BoundSurface BoundTextures::* surface;
  BoundImage BoundSurface::* map;
  std::string_view help;
};

inline constexpr std::array<TextureSlot, 6> texture_slots{{
    {"card_albedo", &BoundTextures::card, &BoundSurface::albedo, "A game-grade card, cut out by its alpha"},
    {"card_normal", &BoundTextures::card, &BoundSurface::normal, "The card's normal map"},
    {"leaf_albedo", &BoundTextures::leaf, &BoundSurface::albedo, "One modelled blade, leaflet or needle"},
    {"leaf_normal", &BoundTextures::leaf, &BoundSurface::normal, "The modelled leaf's normal map"},
    {"bark_albedo", &BoundTextures::bark, &BoundSurface::albedo, "A tile of bark"},
    {"bark_normal", &BoundTextures::bark, &BoundSurface::normal, "The bark's normal map"},
}};

/// Decodes the image that `path` names. Throws InputError.
BoundImage read_bound_image(const JsonNode& path);

/// Reads and decodes each image that `object` names. Throws InputError.
void read_textures(const JsonNode& object, BoundTextures& textures);

/// An object of absolute paths, which `read_textures` reads back from anywhere.
Json textures_to_json(const BoundTextures& textures);

/// Of every setting, and of the pixels of every bound image.
Digest species_digest(const Species& species);

}  // namespace forestlod
