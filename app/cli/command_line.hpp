#pragma once

#include "app/cli/commands.hpp"

namespace forestlod::cli {

/// The whole command line, for the techniques of `registry`. Returns the exit status.
/// The viewer's executable gives its own `view`. Any other hands that command to the viewer's, which lies beside it.
/// Any change to the executable gives new cache keys and a new result folder.
int run_command_line(int argc, char** argv, const Registry& registry, Command view = start_viewer);

/// The same for an executable with no code but forestlod's. All such share cache entries and result folders.
int run_built_in_command_line(int argc, char** argv, Command view = start_viewer);

}  // namespace forestlod::cli
