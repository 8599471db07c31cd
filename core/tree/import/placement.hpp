#pragma once

#include "core/tree/import/model.hpp"

namespace forestlod {

Box bounds_of(const Model& model);

/// How a model was moved into tree space: counted from `origin`, turned, counted from `foot`, then scaled.
struct ModelPlacement {
  glm::dvec3 origin{0};
  glm::mat3 turn{1};
  glm::vec3 foot{0};
  float scale = 1;
  /// Of the model, afterward.
  Box box;
};

/// Moves the model into tree space: upright, in metres, with the foot of its trunk at the origin.
/// Throws InputError, starting with `source`, where no unit gives it a tree's height.
ModelPlacement place_in_tree_space(Model& model, std::optional<float> height_m, std::string_view source, Notes& notes);

/// Moves a coarser `level` as the finest was moved. One that stands apart, or is in another unit, is brought to it.
void place_like(const ModelPlacement& finest, Model& level, std::string_view source, Notes& notes);

}  // namespace forestlod
