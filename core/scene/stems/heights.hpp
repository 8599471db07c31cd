#pragma once

#include <span>

#include "core/scene/stems/columns.hpp"
#include "core/scene/stems/stem_map.hpp"

namespace forestlod {

/// Näslund's height curve: h = 1.3 + (d / (a + b d))², in metres. The defaults are for diameters in centimetres.
struct HeightCurve {
  double a = 1.5;
  double b = 0.165;

  float height_m(double diameter) const;
};

/// By least squares on its linear form, in the diameters' own unit. Empty where under ten stems have both sizes, or
/// the heights do not rise to a limit.
std::optional<HeightCurve> fit_height_curve(std::span<const SurveyedTree> stems);

/// Gives each stem that lacks a height one from its diameter, or else the median, and notes how. `diameter` is the
/// column that they came from.
void fill_heights(StemMap& map, const Column& diameter, std::string_view source);

}  // namespace forestlod
