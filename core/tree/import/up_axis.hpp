#pragma once

#include <string_view>

#include "core/tree/import/model.hpp"

namespace forestlod {

struct UpAxis {
  std::string_view name;
  glm::mat3 y_up_from_model;
};

/// Nothing where the model already stands along Y, or shows no sign that it does not. `box` holds all of it.
std::optional<UpAxis> find_other_up_axis(const Model& model, const Box& box);

}  // namespace forestlod
