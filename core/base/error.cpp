#include "core/base/error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <vector>

namespace forestlod {
namespace {

/// Edits between two names, ignoring case, with a swap of neighbours counted as one.
size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) == std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::vector<size_t>> edits(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& best = edits[i][j];
      best = i + j;
      if (i == 0 || j == 0) continue;
      best = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1, edits[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) best = std::min(best, edits[i - 2][j - 2] + 1);
    }
  }
  return edits.back().back();
}

}  // namespace

std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
  name = name.substr(0, 100);
  if (known.empty()) return fmt::format("unknown {} \"{}\"; there are none", kind, name);
  const std::string_view nearest = *std::ranges::min_element(known, {}, [&](auto k) { return edit_distance(name, k); });
  const bool near = edit_distance(name, nearest) <= std::max<size_t>(1, nearest.size() / 3);
  if (near) return fmt::format("unknown {} \"{}\"; did you mean \"{}\"?", kind, name, nearest);
  return fmt::format("unknown {} \"{}\"; use one of {}", kind, name, fmt::join(known, ", "));
}

}  // namespace forestlod
