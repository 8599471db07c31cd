// Lets one text set the outputs of a mesh shader and of a vertex shader.
#pragma once

#define OUTPUTS(name) name[]
#define AT(name, slot) name[slot]
out gl_MeshPerVertexEXT { invariant vec4 gl_Position; } gl_MeshVerticesEXT[];
