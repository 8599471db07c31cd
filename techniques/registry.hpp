#pragma once

#include "core/render/technique.hpp"

namespace forestlod {

Registry built_in_techniques();

}  // namespace forestlod
