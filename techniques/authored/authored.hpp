#pragma once

#include "core/render/technique.hpp"

namespace forestlod {

/// See docs/techniques/authored.md.
TechniqueInfo authored_technique();

}  // namespace forestlod
