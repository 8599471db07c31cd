#pragma once

#include "core/base/json.hpp"

namespace forestlod {

Json species_schema();

}  // namespace forestlod
