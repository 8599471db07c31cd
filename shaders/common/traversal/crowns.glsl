// Every stand's crown, for a pass that draws them all at once.
#pragma once
#include "shaders/common/tree.glsl"

layout(std430, binding = 10) readonly buffer Crowns { Crown crowns[]; };
