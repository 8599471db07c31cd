#pragma once

#include <string>
#include <vector>

#include "core/base/math.hpp"
#include "core/experiment/frame_result.hpp"

// Charts as SVG text that stands alone, with its own legend.

namespace forestlod {

struct Axis {
  std::string title;
  /// Marks that are not above 0 are then left out.
  bool logarithmic = false;
};

struct Mark {
  glm::dvec2 at{0};
  /// Of y.
  double margin = 0;
  std::string tip;
  bool large = false;
  bool hollow = false;
};

struct Curve {
  std::string name;
  /// A series keeps its colour from chart to chart.
  size_t colour = 0;
  std::vector<Mark> marks;
  std::vector<glm::dvec2> line;
};

struct Plot {
  Axis x;
  Axis y;
  std::vector<Curve> curves;
  /// A dashed line.
  Reading rule_at_x;
  /// A wide, pale line behind the curves.
  std::vector<glm::dvec2> front;
};

/// Empty if it has no mark.
std::string plot_svg(Plot plot);

struct BarPart {
  std::string name;
  double value = 0;
};

struct Bar {
  std::string name;
  std::vector<BarPart> parts;
};

/// Stacked, and lying down. Empty if no bar has a length.
std::string bars_svg(const std::string& axis_title, const std::vector<Bar>& bars);

}  // namespace forestlod
