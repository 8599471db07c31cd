#pragma once

#include <span>

#include "core/experiment/figure/sheet.hpp"
#include "core/experiment/results.hpp"

namespace forestlod {

inline constexpr size_t max_insets = 4;

/// One column of a figure. All have pictures of one size.
struct Panel {
  std::string name;
  Image8 picture;
  /// Empty for the reference, and where there is none.
  Image8 error;
  std::vector<std::string> caption;
};

/// Each of `runs`, then the reference.
std::vector<Panel> panels_of(const Results& results, const Comparison& comparison, const Shot& shot,
                             std::span<const Run* const> runs);

/// Two squares within `area` that do not overlap, where the panels' pictures differ most from the last one's.
std::vector<Rect> choose_insets(std::span<const Panel> panels, const Rect& area);

/// A column for each panel: its name, `area` of its picture, the insets, its error map and its caption.
std::string draw_figure(std::span<const Panel> panels, const Rect& area, std::span<const Rect> insets,
                        SheetFormat format);

/// A PNG of the pictures under their names, three to a row at most. Its sides are even, as video encoders need.
std::string draw_side_by_side(std::span<const Panel> panels);

}  // namespace forestlod
