#pragma once

#include "core/experiment/results.hpp"

namespace forestlod {

/// How many bytes of pictures a page holds. The others are linked, in images/.
inline constexpr size_t max_embedded_bytes = 48 << 20;

/// For each comparison, what report.js needs: its shots, each with the reference's and the runs' pictures.
/// The reference and each series' default run are the first to be embedded.
Json galleries_of(const Results& results, size_t budget_bytes = max_embedded_bytes);

/// A run's figures at one tick, in a line.
std::string frame_caption(const Run& run, int tick, bool software);

}  // namespace forestlod
