#include "core/experiment/claim.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/schema.hpp"
#include "core/experiment/frame_result.hpp"

namespace forestlod {
namespace {

constexpr Range bound_range{-1e15, 1e15};

/// Leaves `name` as it is where `key` is missing.
void read_name(const JsonNode& node, std::string_view key, const std::vector<std::string>* known, std::string& name) {
  if (name.empty() && known != nullptr && known->size() == 1) name = known->front();
  if (!name.empty() && !node.find(key)) return;
  name = node.at(key).string();
  if (known != nullptr && std::ranges::count(*known, name) == 0)
    node.at(key).fail(unknown_name(key, name, std::vector<std::string_view>(known->begin(), known->end())));
}

std::vector<std::string> measure_names() {
  std::vector<std::string> names(run_figure_names.begin(), run_figure_names.end());
  for (const NamedMeasure& measure : all_measures) names.emplace_back(measure.key);
  return names;
}

Quantity read_quantity(const JsonNode& node, Quantity quantity, const ClaimNames* known, bool at_equal_error) {
  node.allow_keys({"scene", "path", "run", "measure", "of"});
  const auto among = [&](auto member) { return known != nullptr ? &(known->*member) : nullptr; };
  read_name(node, "scene", among(&ClaimNames::scenes), quantity.scene);
  read_name(node, "path", among(&ClaimNames::paths), quantity.path);
  read_name(node, "run", among(at_equal_error ? &ClaimNames::series : &ClaimNames::runs), quantity.run);
  const auto measure = node.find("measure");
  const std::vector<std::string> measures = measure_names();
  const bool is_statistic = measure && measure->string().starts_with(statistic_prefix);
  read_name(node, "measure", is_statistic ? nullptr : &measures, quantity.measure);
  if (known != nullptr && std::ranges::count(known->not_taken, at_equal_error ? "flip" : quantity.measure) > 0)
    node.fail(R"(needs a measure that this experiment turns off with "errors" or "flicker")");
  if (const auto of = node.find("of"))
    quantity.reduction = static_cast<OverFrames>(of->choice("statistic", reduction_names));
  if (at_equal_error && (quantity.measure != "trees_ms" || quantity.reduction != OverFrames::mean))
    node.fail(R"(at equal error the measure is the mean of "trees_ms")");
  if (quantity.measure.starts_with(statistic_prefix) && quantity.reduction >= OverFrames::first)
    node.fail("a technique's statistics are not kept by frame; use mean, median, min, max or p95");
  return quantity;
}

Json quantity_to_json(const Quantity& quantity) {
  return {{"scene", quantity.scene},
          {"path", quantity.path},
          {"run", quantity.run},
          {"measure", quantity.measure},
          {"of", name_of(quantity.reduction, reduction_names)}};
}

}  // namespace

Claim read_claim(const JsonNode& node, const ClaimNames* known) {
  node.allow_keys(
      {"claim", "source", "published", "differs", "stand_in", "ours", "over", "at_error_of", "at_least", "at_most"});
  Claim claim{node.at("claim").string(), node.at("source").string(), node.at("published").string()};
  if (const auto differs = node.find("differs")) claim.differs = differs->string();
  if (const auto stand_in = node.find("stand_in")) claim.stand_in = stand_in->boolean();
  const bool at_equal_error = node.find("at_error_of").has_value();
  if (at_equal_error) read_name(node, "at_error_of", known != nullptr ? &known->series : nullptr, claim.at_error_of);
  claim.ours = read_quantity(node.at("ours"), {}, known, at_equal_error);
  if (const auto over = node.find("over")) claim.over = read_quantity(*over, claim.ours, known, at_equal_error);
  if (const auto bound = node.find("at_least")) claim.at_least = bound->number(bound_range);
  if (const auto bound = node.find("at_most"))
    claim.at_most = bound->number({claim.at_least.value_or(bound_range.low), bound_range.high});
  if (!claim.at_least && !claim.at_most) node.fail(R"(say when the claim holds, with "at_least", "at_most" or both)");
  return claim;
}

Json claim_to_json(const Claim& claim) {
  Json json{{"claim", claim.text},      {"source", claim.source},     {"published", claim.published},
            {"differs", claim.differs}, {"stand_in", claim.stand_in}, {"ours", quantity_to_json(claim.ours)}};
  if (claim.over) json["over"] = quantity_to_json(*claim.over);
  if (!claim.at_error_of.empty()) json["at_error_of"] = claim.at_error_of;
  if (claim.at_least) json["at_least"] = *claim.at_least;
  if (claim.at_most) json["at_most"] = *claim.at_most;
  return json;
}

Json claim_schema() {
  using namespace schema;
  const Json quantity = object({}, {{"scene", text("With its swept values")},
                                    {"path", text("The path's name")},
                                    {"run", text("The run's name; at equal error, the series'")},
                                    {"measure", any_of({{{"enum", measure_names()}}, text("statistics.NAME")})},
                                    {"of", {{"enum", reduction_names}}}});
  return object({},
                {{"claim", text("What the source says")},
                 {"source", text("Where it says so")},
                 {"published", text("Its figure")},
                 {"differs", text("How this set-up differs from the source's")},
                 {"stand_in", {{"type", "boolean"}, {"description", "Another system stands in for the source's"}}},
                 {"ours", quantity},
                 {"over", quantity},
                 {"at_error_of", text("The series at whose default error times are read")},
                 {"at_least", number(bound_range, "The claim holds from this figure up")},
                 {"at_most", number(bound_range, "The claim holds up to this figure")}},
                {"claim", "source", "published", "ours"});
}

}  // namespace forestlod
