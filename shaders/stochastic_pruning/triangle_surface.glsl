// `surface()` for a leaf that has become a triangle. It reads no texture and discards nothing.
#include "shaders/common/crown.glsl"
#include "shaders/common/frame.glsl"
#include "shaders/common/samples.glsl"
#include "shaders/stochastic_pruning/triangle_point.glsl"

layout(location = 0) in TrianglePoint point;

Surface surface() {
  return Surface(AT_COVERED(point.position), point.albedo_level.rgb, point.normal, point.outward, crown.translucency, 1.0,
                 point.albedo_level.w);
}
