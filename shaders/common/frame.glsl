// The bindings that the harness fills: 0 and 1. A technique has the rest.
#pragma once
#include "shaders/common/frame_data.glsl"

layout(std140, binding = 0) uniform FrameBlock { FrameData frame; };
