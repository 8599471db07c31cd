#pragma once

#include "core/experiment/regressions.hpp"

namespace forestlod {

/// Writes the report of `parts`, as `merge` left them, and returns its folder.
/// With no `out`, one folder's report is rebuilt in place, and several go to a new folder under out/. A summary or
/// frames that were read are never written over.
std::filesystem::path gather_report(std::vector<Results> parts, std::filesystem::path out, const Changes* changes);

}  // namespace forestlod
