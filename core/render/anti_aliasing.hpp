#pragma once

#include <array>
#include <string_view>

namespace forestlod {

enum class Aa { none, msaa, taa };
inline constexpr std::array<std::string_view, 3> aa_names{"none", "msaa", "taa"};

inline constexpr int msaa_samples = 4;

struct AntiAliasing {
  Aa method = Aa::none;
  /// Has no effect but under `msaa`.
  bool alpha_to_coverage = true;

  bool operator==(const AntiAliasing&) const = default;
  int samples() const { return method == Aa::msaa ? msaa_samples : 1; }
  /// Alpha picks a fragment's samples, so a technique draws no depth pre-pass.
  bool covers_by_alpha() const { return method == Aa::msaa && alpha_to_coverage; }
};

}  // namespace forestlod
