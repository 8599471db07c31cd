#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace forestlod {

/// Empty where it was not measured, or has no meaning.
using Reading = std::optional<double>;

/// One measured tick. docs/measures.md defines each member.
struct FrameResult {
  int tick = 0;
  Reading frame_ms;
  Reading trees_ms;
  Reading cpu_ms;
  Reading gpu_ms;
  Reading triangles;
  Reading fragments;
  Reading fragments_shaded;
  Reading overdraw;
  Reading flip;
  Reading coverage;
  Reading wood_coverage;
  Reading leaves_kept;
  Reading pop;
  Reading reference_leaf_px;
  Reading reference_noise;
  Reading shadow_triangles;
  Reading shadow_fragments;
  Reading flicker;
  Reading update_ms;
  Reading distance_m;
};

using Measure = Reading FrameResult::*;

struct NamedMeasure {
  std::string_view key;
  Measure member;
};

inline constexpr std::array<NamedMeasure, 20> all_measures{{
    {"frame_ms", &FrameResult::frame_ms},
    {"trees_ms", &FrameResult::trees_ms},
    {"cpu_ms", &FrameResult::cpu_ms},
    {"gpu_ms", &FrameResult::gpu_ms},
    {"triangles", &FrameResult::triangles},
    {"fragments", &FrameResult::fragments},
    {"fragments_shaded", &FrameResult::fragments_shaded},
    {"overdraw", &FrameResult::overdraw},
    {"flip", &FrameResult::flip},
    {"coverage", &FrameResult::coverage},
    {"wood_coverage", &FrameResult::wood_coverage},
    {"leaves_kept", &FrameResult::leaves_kept},
    {"pop", &FrameResult::pop},
    {"reference_leaf_px", &FrameResult::reference_leaf_px},
    {"reference_noise", &FrameResult::reference_noise},
    {"shadow_triangles", &FrameResult::shadow_triangles},
    {"shadow_fragments", &FrameResult::shadow_fragments},
    {"flicker", &FrameResult::flicker},
    {"update_ms", &FrameResult::update_ms},
    {"distance_m", &FrameResult::distance_m},
}};

}  // namespace forestlod
