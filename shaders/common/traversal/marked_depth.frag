// Copies a cascade's marks into its shadow map. An empty one is the far end, and changes nothing.
#include "shaders/common/traversal/seen.glsl"

void main() { gl_FragDepth = uintBitsToFloat(own_mark()); }
