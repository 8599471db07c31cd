#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "core/experiment/regressions.hpp"

namespace forestlod {

/// Writes report.html, charts/ and tables/ into `folder`, which must hold the pictures of `results`.
void write_report(const Results& results, const std::filesystem::path& folder, const Changes* changes = nullptr);

/// A page over results that cannot be merged: their claims and verdicts, and a link to each one's report. Those are
/// in folders directly under `folder`.
void write_index(std::span<const Results> parts, const std::filesystem::path& folder, const Changes* changes = nullptr);

/// For a terminal.
std::string report_text(const Results& results);

}  // namespace forestlod
