// The crown of the prototype being drawn.
#pragma once
#include "shaders/common/tree.glsl"

layout(std140, binding = 2) uniform CrownBlock { Crown crown; };
