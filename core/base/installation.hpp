#pragma once

#include <string>

// What came with the libraries that this process has loaded, from a conda environment or from the archive.

namespace forestlod {

/// Shows the loaders the software drivers, beside the system's, and the archive's libraries where their data is.
/// An environment variable that is already set wins. Call it before any thread starts.
void use_installed_files();

/// How to put the software drivers where `use_installed_files` looks: a shell command, where there is one.
std::string software_drivers_command();

}  // namespace forestlod
