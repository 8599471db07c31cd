#pragma once

#include <string>
#include <string_view>
#include <vector>

// Comma-separated values, as RFC 4180 has them.

namespace forestlod {

/// Quoted, and marked as text where a spreadsheet would take it for a formula.
std::string csv_text(std::string_view text);

/// Rows of fields, with the empty rows left out.
std::vector<std::vector<std::string>> read_csv(std::string_view text);

}  // namespace forestlod
