#pragma once

#include "core/base/params.hpp"

namespace forestlod::viewer {

struct ParamEdit {
  /// Null if no value has changed in this frame.
  const Param* changed = nullptr;
  /// A change is complete: a slider has been let go, or a box ticked.
  bool finished = false;
};

/// A control for each setting, made from its declaration. `usual` has the same settings, with the values that a right
/// click restores.
ParamEdit edit_params(const Params& params, const Params& usual);

/// A row of buttons, one of which is lit. True if another was chosen.
bool choose_among(const Choice& choice, std::string_view help);

}  // namespace forestlod::viewer
