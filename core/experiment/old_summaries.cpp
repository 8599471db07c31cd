#include "core/experiment/old_summaries.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace forestlod {
namespace {

void add_missing(Json& object, const Json& defaults) {
  for (const auto& [key, value] : defaults.items()) object.emplace(key, Json(value));
}

/// The `sweep` of the entry that each run of a comparison comes from.
std::vector<Json> sweeps_by_run(const Json& experiment) {
  std::vector<Json> sweeps;
  for (const Json& entry : experiment.at("techniques")) {
    const Json sweep = entry.value("sweep", Json::object());
    size_t count = 1;
    for (const Json& values : sweep) count = std::min<size_t>(count * values.size(), 256);
    sweeps.insert(sweeps.end(), count, sweep);
  }
  return sweeps;
}

void complete_run(Json& run, const Json& sweep, const Json& ranking) {
  const std::string name = run.at("name");
  // Taking the run that set the ranking's error for a default gives the same ranking again.
  const bool set_the_error = run.at("flip").is_object() && run["flip"].at("mean") == ranking.at("flip");
  add_missing(run, {{"series", sweep.empty() ? name : name.substr(0, name.rfind(" " + sweep.begin().key() + "="))},
                    {"default", sweep.empty() || set_the_error},
                    {"tunable", run.at("technique") != "full"},
                    {"errors_missing", nullptr},
                    {"grow_s", nullptr},
                    {"paint_s", nullptr},
                    {"statistics", nullptr},
                    {"build_steps_s", nullptr}});
}

void add_shots(Json& comparison, const Json& run) {
  if (!comparison["shots"].empty()) return;
  for (const std::string file : run.at("images")) {
    comparison["shots"].push_back({{"tick", std::stoi(file.substr(file.rfind("-tick") + 5))},
                                   {"trees_px", {0, 0, comparison["size"].at(0), comparison["size"].at(1)}},
                                   {"has_reference", run.at("flip").is_object()}});
  }
}

}  // namespace

void complete_old_summary(Json& summary) {
  const Json experiment = summary.at("experiment");
  const std::vector<Json> sweeps = sweeps_by_run(experiment);
  Json comparisons = Json::array();
  size_t index = 0;
  for (const Json& ranking : summary.at("rankings")) {
    Json comparison{{"number", comparisons.size() + 1},
                    {"scene", ranking.at("scene")},
                    {"path", ranking.at("path")},
                    {"swept", Json::object()},
                    {"size", experiment.at("size")},
                    {"aa", experiment.value("aa", "none")},
                    {"alpha_to_coverage", experiment.value("alpha_to_coverage", false)},
                    {"trees", 0},
                    {"source_triangles", 0},
                    {"every_tick", experiment.at("frames") == "all"},
                    {"interleaved", true},
                    {"shots", Json::array()}};
    for (const Json& sweep : sweeps) {
      Json& run = summary.at("runs").at(index++);
      add_missing(run, {{"number", index}, {"comparison", comparison["number"]}});
      complete_run(run, sweep, ranking);
      add_shots(comparison, run);
    }
    comparisons.push_back(std::move(comparison));
  }
  const bool validated = summary.at("caveats").dump().find("Validation was on") != std::string::npos;
  add_missing(summary.at("device"), {{"processor", nullptr}, {"validated", validated}});
  add_missing(summary, {{"design", summary.at("identity")},
                        {"commands", Json::array()},
                        {"spent_s", nullptr},
                        {"planned_runs", index},
                        {"comparisons", comparisons}});
  if (std::ranges::all_of(sweeps, &Json::empty)) return;
  summary.at("notes").push_back(
      fmt::format("Release {} did not record which run of a sweep is the default. The most faithful, or the one that "
                  "set the ranking's error, stands in.",
                  summary.at("version").get<std::string>()));
}

}  // namespace forestlod
