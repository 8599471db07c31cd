// Shared by GLSL and C++.
#pragma once

// A leaf's normal map holds its translucency in its alpha. An alpha of 1 says that it holds none.
SHARED float mapped_translucency(float alpha, float of_crown) { return alpha < 0.998f ? alpha : of_crown; }
