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
  Reading step_ms;
  Reading step_refit_ms;
  Reading step_rays_ms;
  Reading step_solve_ms;
  Reading step_longest_ms;
};

using Measure = Reading FrameResult::*;

/// Whether a time is of the host alone, so that a software driver does not slow it.
inline bool is_host_time(std::string_view measure) { return measure == "update_ms" || measure.starts_with("step_"); }

struct NamedMeasure {
  std::string_view key;
  Measure member;
};

inline constexpr std::array<NamedMeasure, 25> all_measures{{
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
    {"step_ms", &FrameResult::step_ms},
    {"step_refit_ms", &FrameResult::step_refit_ms},
    {"step_rays_ms", &FrameResult::step_rays_ms},
    {"step_solve_ms", &FrameResult::step_solve_ms},
    {"step_longest_ms", &FrameResult::step_longest_ms},
}};

}  // namespace forestlod
