#include "core/experiment/verdict.hpp"

#include <algorithm>

namespace forestlod {
namespace {

/// The best run of each series whose `value_of` is at most `tie_limit` of the least of all. The least comes first.
std::vector<const Run*> winners(std::vector<const Run*> runs, auto value_of, auto tie_limit) {
  std::ranges::stable_sort(runs, {}, value_of);
  std::vector<const Run*> best;
  for (const Run* run : runs) {
    if (value_of(run) > tie_limit(value_of(runs.front()))) break;
    if (std::ranges::count(best, run->series, &Run::series) == 0) best.push_back(run);
  }
  return best;
}

}  // namespace

Verdict verdict_on(std::span<const Run> runs) {
  Verdict verdict{rank(runs)};
  for (const Place& place : verdict.ranking.places) {
    if (place.rank == 1) verdict.fastest.push_back(place.run);
  }
  std::vector<const Run*> ranked;
  for (const Run& run : runs) {
    if (exclusion(run).empty()) ranked.push_back(&run);
  }
  const auto flip_of = [](const Run* run) { return *run->mean(&FrameResult::flip); };
  verdict.most_faithful = winners(ranked, flip_of, [](double least) { return least + same_error; });
  std::erase_if(ranked, [&](const Run* run) { return flip_of(run) > verdict.ranking.flip; });
  verdict.smallest = winners(
      ranked, [](const Run* run) { return static_cast<double>(run->result.gpu_bytes.total()); },
      [](double least) { return least * 1.01; });
  return verdict;
}

}  // namespace forestlod
