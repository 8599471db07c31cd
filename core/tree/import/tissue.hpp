#pragma once

#include <optional>
#include <string_view>

#include "core/tree/import/model.hpp"

namespace forestlod {

/// Nothing where the name has no telling word, or has both kinds. "Branch" and "twig" are used for both.
std::optional<Tissue> tissue_named(std::string_view name);

/// Moves each undecided piece of each surface to its wood or its leaves, by shape, texture and colour. Leaves that are
/// welded to wood are cut from it.
void sort_by_looks(Model& model, Notes& notes);

}  // namespace forestlod
