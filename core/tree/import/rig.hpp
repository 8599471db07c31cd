#pragma once

#include "core/tree/prototype.hpp"

namespace forestlod {

/// Gives a tree that has no joints a rig made from its wood: a joint for each loose piece and for each fork within one.
/// Each leaf goes to the nearest wood, and its position moves to its stalk. Nothing that can be seen changes.
void rig_from_geometry(Prototype& prototype);

/// Gives coarser `levels` of a rigged tree its joints. Each wood vertex and leaf takes that of the nearest wood.
void rig_like(const Prototype& rigged, std::span<Prototype> levels);

}  // namespace forestlod
