// The standard pattern of four samples, from the pixel's centre.
#pragma once

const vec4 sample_x = vec4(-0.125, 0.375, -0.375, 0.125);
const vec4 sample_y = vec4(-0.375, -0.125, 0.125, 0.375);
