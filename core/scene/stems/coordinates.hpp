#pragma once

#include "core/scene/stems/columns.hpp"
#include "core/scene/stems/stem_map.hpp"

namespace forestlod {

/// Brings the positions, as they were read from `columns`, to metres. What looks like degrees is refused unless
/// `given` settles it.
void positions_to_metres(StemMap& map, const std::array<Column, 2>& columns, std::optional<Unit> given,
                         std::string_view source);

/// Refuses a tree that is too far from the others to be drawn, and notes trees that share a spot.
void check_spread(StemMap& map, std::string_view source);

}  // namespace forestlod
