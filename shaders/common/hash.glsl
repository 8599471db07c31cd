#pragma once

// From 0 to 1, unrelated for any two pairs of a tree's `random` and an index. PCG's output step (O'Neill 2014).
float seed_of(float random, uint index) {
  uint state = (uint(random * 16777216.0) + index * 2654435769u) * 747796405u + 2891336453u;
  uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
  return float(((word >> 22u) ^ word) >> 8u) / 16777216.0;
}
