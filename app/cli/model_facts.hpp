#pragma once

#include "core/base/cache.hpp"
#include "core/scene/scene_spec.hpp"

// What `inspect` says of a scene's models.

namespace forestlod::cli {

/// A list, with an object for each entry that holds a model.
Json describe_models(const SceneSpec& spec, const Cache& cache);
void print_models(const Json& models);

}  // namespace forestlod::cli
