#pragma once

#include <filesystem>
#include <string>

// The files that this process runs from: its executable, and what came with its libraries in a conda environment or the
// archive.

namespace forestlod {

/// A path to the very file that this process runs, even once a build or an upgrade has put another in its place.
std::filesystem::path running_executable();

/// Shows the loaders the software drivers, beside the system's, and the archive's libraries where their data is.
/// An environment variable that is already set wins. Call it before any thread starts.
void use_installed_files();

/// How to put the software drivers where `use_installed_files` looks: a shell command, where there is one.
std::string software_drivers_command();

}  // namespace forestlod
