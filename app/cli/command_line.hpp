#pragma once

#include "core/render/technique.hpp"

namespace forestlod::cli {

/// Every command, over the techniques of `registry`. Returns the exit status.
int run_command_line(int argc, char** argv, const Registry& registry);

}  // namespace forestlod::cli
