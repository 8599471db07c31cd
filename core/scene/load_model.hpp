#pragma once

#include "core/base/cache.hpp"
#include "core/scene/scene_spec.hpp"
#include "core/tree/import/material_report.hpp"

namespace forestlod {

struct LoadedModel {
  /// Rigged and shaded. It has no trees yet.
  Stand stand;
  std::vector<MaterialReport> materials;
  std::vector<std::string> notes;

  static void fields(auto& self, auto& visit) { visit(self.stand, self.materials, self.notes); }
};

/// Imports `tree`, which holds a model. The result is cached under the contents of every file that it came from.
LoadedModel load_model(const TreeSpec& tree, const Cache& disk, size_t most_joints = max_joints);

}  // namespace forestlod
