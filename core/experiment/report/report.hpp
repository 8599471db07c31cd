#pragma once

#include <filesystem>
#include <string>

#include "core/experiment/results.hpp"

namespace forestlod {

/// One page that needs no other file. `folder` holds the runs' pictures.
std::string report_html(const Results& results, const std::filesystem::path& folder);

/// The tables, for a terminal.
std::string report_text(const Results& results);

}  // namespace forestlod
