#pragma once

#include "core/base/json.hpp"

namespace forestlod {

/// Adds the keys that a summary from before release 0.4.0 lacks, as far as its other keys give them.
void complete_old_summary(Json& summary);

}  // namespace forestlod
