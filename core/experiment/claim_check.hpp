#pragma once

#include "core/experiment/results.hpp"

namespace forestlod {

enum class ClaimOutcome { reproduced, not_reproduced, not_testable };
inline constexpr std::array<std::string_view, 3> claim_outcome_names{"reproduced", "not reproduced",
                                                                     "not testable on this device"};

struct ClaimCheck {
  ClaimOutcome outcome = ClaimOutcome::not_testable;
  /// Empty where the results do not hold the figure.
  std::optional<Estimate> ours;
  std::string remark;
};

/// Only the quantity's measure and reduction are read. `run` must be ok.
Reading value_in(const Run& run, const Quantity& quantity);

/// A claim about a GPU's times is not testable on a software driver, though it still gets our figure.
ClaimCheck check_claim(const Claim& claim, const Results& results);

}  // namespace forestlod
