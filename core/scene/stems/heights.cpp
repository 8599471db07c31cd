#include "core/scene/stems/heights.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/scene/planting_spec.hpp"

namespace forestlod {
namespace {

constexpr double breast_height_m = 1.3;
constexpr double widest_trunk_m = 15;

std::vector<float> known(std::span<const SurveyedTree> stems, float SurveyedTree::* size) {
  std::vector<float> sizes;
  for (const SurveyedTree& stem : stems) {
    if (stem.*size > 0) sizes.push_back(stem.*size);
  }
  return sizes;
}

float quantile(std::vector<float> values, double share) {
  const auto at = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

/// Surveys use centimetres or millimetres, and few trees are 2.5 m across.
Unit unit_by_size(std::span<const SurveyedTree> stems, const Column& column, std::string_view source) {
  const std::vector<float> diameters = known(stems, &SurveyedTree::diameter);
  const float widest = std::ranges::max(diameters);
  // 999 is more often a placeholder than a size.
  if (quantile(diameters, 0.98) > 250 && quantile(diameters, 0.98) != 999) return Unit::mm;
  if (widest >= 3 && widest <= 250 && quantile(diameters, 0.5) < 100) return Unit::cm;
  throw InputError(fmt::format(R"({}: {} reaches {}, which could be in {}; say which in the scene, as in )"
                               R"("units": {{"diameter": "cm"}})",
                               source, column.name, widest, widest < 3 ? "m or cm" : "cm or mm"));
}

}  // namespace

float HeightCurve::height_m(double diameter) const {
  return static_cast<float>(breast_height_m + std::pow(diameter / (a + b * diameter), 2));
}

std::optional<HeightCurve> fit_height_curve(std::span<const SurveyedTree> stems) {
  std::vector<glm::dvec2> points;
  glm::dvec2 sum(0);
  for (const SurveyedTree& stem : stems) {
    // The linear form has a pole at breast height.
    if (stem.diameter > 0 && stem.height_m > breast_height_m + 0.2)
      sum += points.emplace_back(stem.diameter, stem.diameter / std::sqrt(stem.height_m - breast_height_m));
  }
  if (points.size() < 10) return std::nullopt;
  const glm::dvec2 mean = sum / static_cast<double>(points.size());
  glm::dvec2 moments(0);
  for (const glm::dvec2 point : points) moments += (point - mean) * (point.x - mean.x);
  const double b = moments.y / moments.x;
  const HeightCurve curve{mean.y - b * mean.x, b};
  const bool rises_to_limit = curve.a > 0 && b > 0 && breast_height_m + 1 / (b * b) <= tree_height_range_m.high;
  return rises_to_limit ? std::optional(curve) : std::nullopt;
}

void fill_heights(StemMap& map, const Column& diameter, std::string_view source) {
  const auto is_estimable = [](const SurveyedTree& stem) { return stem.height_m == 0 && stem.diameter > 0; };
  if (const auto estimated = std::ranges::count_if(map.stems, is_estimable); estimated > 0) {
    // A curve says nothing of trees far stouter than those that it was fitted to.
    glm::vec2 widest(0);
    for (const SurveyedTree& stem : map.stems)
      widest[stem.height_m > 0 ? 0 : 1] = std::max(widest[stem.height_m > 0 ? 0 : 1], stem.diameter);
    const std::optional<HeightCurve> fitted = widest[1] <= 3 * widest[0] ? fit_height_curve(map.stems) : std::nullopt;
    const Unit unit = diameter.unit ? *diameter.unit : fitted ? Unit::mm : unit_by_size(map.stems, diameter, source);
    for (SurveyedTree& stem : map.stems) {
      if (!is_estimable(stem)) continue;
      const double diameter_m = stem.diameter * metres_in(unit);
      if (diameter_m > widest_trunk_m) {
        throw InputError(fmt::format(R"({}: line {}: a diameter of {} {} is over the limit of {} m; correct it, or )"
                                     R"(give "units": {{"diameter": ...}} in the scene)",
                                     source, stem.line, stem.diameter, name_of(unit, unit_names), widest_trunk_m));
      }
      stem.height_m = fitted ? fitted->height_m(stem.diameter) : HeightCurve().height_m(100 * diameter_m);
    }
    map.notes.push_back(
        fmt::format("{} heights come from {}, {}", estimated, diameter.name,
                    fitted ? "by a curve fitted to the measured trees"
                           : fmt::format("in {}{}, by a general curve", name_of(unit, unit_names),
                                         diameter.unit ? "" : R"( by its sizes ("units" overrules that))")));
  }
  const std::vector<float> heights_m = known(map.stems, &SurveyedTree::height_m);
  if (heights_m.empty() || heights_m.size() == map.stems.size()) return;
  const float median_m = quantile(heights_m, 0.5);
  for (SurveyedTree& stem : map.stems) stem.height_m = stem.height_m > 0 ? stem.height_m : median_m;
  map.notes.push_back(fmt::format("{} trees have no height or diameter, and get the median height, {:.1f} m",
                                  map.stems.size() - heights_m.size(), median_m));
}

}  // namespace forestlod
