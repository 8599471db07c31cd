#pragma once

#include <memory>
#include <string_view>

#include "core/render/technique.hpp"
#include "tests/support/files.hpp"

namespace forestlod {

/// `settings` is a JSON object. `scene` must outlive the technique.
std::unique_ptr<Technique> built_technique(const Scene& scene, std::string_view name, std::string_view settings = "{}");

/// Writes the first stand's levels into `folder`, and returns its entry for `bake.json`.
Json export_first_stand(const Scene& scene, std::string_view technique, const TempFolder& folder);

}  // namespace forestlod
