#pragma once

#include "core/render/technique.hpp"

forestlod::TechniqueInfo thinning_technique();
