#pragma once

#include "core/tree/import/model.hpp"

namespace forestlod {

/// Where some of a model's leaves state a translucency, gives the others the usual one, which the mean would replace.
void complete_translucency(Model& model);

/// Over the solid area of all the leaves. It is what bakes are lit with.
float mean_translucency(const Prototype& prototype);

}  // namespace forestlod
