#pragma once

#include <optional>

#include "techniques/cluster_lod/soup.hpp"

namespace forestlod::cluster_lod {

/// Of the piece, less what its materials cut away.
float opaque_area_m2(const Soup& soup, const Piece& piece);

/// Gives `piece` the simplifier's indices, `kept`, and restores nothing. Where the simplifier has stalled, the smallest
/// leaves or stems go whole. Returns `error_m` with that change.
float keep_plainly(Piece& piece, std::vector<uint32_t> kept, const std::vector<bool>& locked, float error_m);

/// Turns a simplification of `piece` into one with its area, spread as it was. Leaves get `wanted_m2` of opaque area.
/// `kept` are the simplifier's indices, and `error_m` its error. Each leaf or stem regains what it lost, by pushing its
/// open edges out or its tube wider. Where the simplifier has stalled or begun to delete whole ones, every other one is
/// deleted instead, and its neighbour takes its area. Points that are `locked` stay. Returns the error with these
/// changes, or nothing where that cannot be done.
std::optional<float> preserve_area(const Soup& soup, Piece& piece, std::span<const uint32_t> kept,
                                   const std::vector<bool>& locked, float error_m, float wanted_m2);

}  // namespace forestlod::cluster_lod
