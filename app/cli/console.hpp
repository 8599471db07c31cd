#pragma once

#include <string>
#include <string_view>

#include "core/base/progress.hpp"

// Standard error: all that is not a command's result.

namespace forestlod::cli {

void print_note(std::string_view line);

/// A bar on a terminal; elsewhere the title alone, so that logs stay short. The bar ends with the function.
Progress begin_step(const std::string& title);

}  // namespace forestlod::cli
