#pragma once

#include "app/cli/options.hpp"

namespace forestlod::viewer {

/// The command `view`, for an executable that links the window's libraries.
int view(const cli::Options& options, const Registry& registry);

}  // namespace forestlod::viewer
