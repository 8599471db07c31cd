// For a resolve: the mark of this sample.
#pragma once
#include "shaders/common/frame.glsl"
#include "shaders/common/traversal/queues.glsl"
#include "shaders/common/traversal/visibility.glsl"

#ifdef SAMPLES
#define OWN_SAMPLE gl_SampleID
#else
#define OWN_SAMPLE 0
#endif

layout(location = 0) in vec2 place_in_view;

#ifdef CASCADE
// Its view is one square of the target, so the fragment's own coordinates will not do.
ivec2 own_cell() { return ivec2(place_in_view * vec2(pass.grid)); }
#else
ivec2 own_cell() { return ivec2(gl_FragCoord.xy); }

vec2 own_clip() { return sample_at(own_cell(), OWN_SAMPLE) / vec2(pass.grid) * 2.0 - 1.0; }

vec3 position_at(float depth) { return frame.eye + (frame.ray_from_clip * vec4(own_clip(), 1.0, 0.0)).xyz * (frame.clip_from_world[3].z / depth); }
#endif

Mark own_mark() { return marks[cell_of(own_cell(), OWN_SAMPLE, pass.grid.x)]; }
