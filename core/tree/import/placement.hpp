#pragma once

#include "core/tree/import/model.hpp"

namespace forestlod {

Box bounds_of(Model& model);

/// Moves the model into tree space: upright, in metres, with the foot of its trunk at the origin.
/// Throws InputError, starting with `source`, where no unit gives it a tree's height.
void place_in_tree_space(Model& model, std::optional<float> height_m, std::string_view source, Notes& notes);

}  // namespace forestlod
