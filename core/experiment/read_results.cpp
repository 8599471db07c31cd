#include <fmt/format.h>

#include <charconv>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/csv.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/experiment/old_summaries.hpp"
#include "core/experiment/result_files.hpp"

namespace forestlod {
namespace {

template <class Value>
Value or_empty(const Json& value) {
  return value.is_null() ? Value() : value.get<Value>();
}

Reading reading_of(const Json& value) { return value.is_null() ? Reading() : value.get<double>(); }

template <class Enum>
Enum enum_of(const Json& name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) throw std::invalid_argument(unknown_name("value", name.get<std::string>(), names));
  return static_cast<Enum>(found - names.begin());
}

Statistics statistics_of(const Json& object) {
  Statistics statistics;
  for (const auto& [name, value] : object.items()) statistics.push_back({name, value});
  return statistics;
}

Machine machine_of(const Json& device) {
  return {device.at("name"),
          device.at("software"),
          or_empty<std::string>(device.at("driver").at("gl")),
          or_empty<std::string>(device.at("driver").at("vulkan")),
          or_empty<std::string>(device.at("processor")),
          device.at("validated")};
}

Comparison comparison_of(const Json& json) {
  Comparison comparison{.number = json.at("number"),
                        .scene = json.at("scene"),
                        .path = json.at("path"),
                        .size_px = {json.at("size").at(0).get<int>(), json.at("size").at(1).get<int>()},
                        .trees = json.at("trees"),
                        .source_triangles = json.at("source_triangles"),
                        .every_tick = json.at("every_tick"),
                        .interleaved = json.at("interleaved")};
  comparison.aa.method = enum_of<Aa>(json.at("aa"), aa_names);
  comparison.aa.alpha_to_coverage = json.at("alpha_to_coverage");
  for (const auto& [key, value] : json.at("swept").items()) comparison.swept.push_back({key, value.dump()});
  for (const Json& shot : json.at("shots")) {
    const auto box = shot.at("trees_px").get<std::array<int, 4>>();
    comparison.shots.push_back({shot.at("tick"), {box[0], box[1]}, {box[2], box[3]}, shot.at("has_reference")});
  }
  return comparison;
}

JobResult result_of(const Json& json) {
  JobResult result{enum_of<Status>(json.at("status"), status_names), or_empty<std::string>(json.at("reason")),
                   or_empty<double>(json.at("build_s")), statistics_of(json.at("build_steps_s"))};
  if (const Json& bytes = json.at("gpu_bytes_by_kind"); !bytes.is_null())
    result.gpu_bytes = {bytes.at("geometry"), bytes.at("textures"), bytes.at("working")};
  for (const auto& [name, ms] : statistics_of(json.at("passes_ms"))) result.measured.passes.push_back({name, ms});
  result.measured.errors_missing = or_empty<std::string>(json.at("errors_missing"));
  if (const Json draws = json.value("draws_interaction", Json()); !draws.is_null())
    result.draws_interaction = draws.get<bool>();
  return result;
}

Run run_of(const Json& json) {
  Run run{.series = json.at("series"),
          .variant = {json.at("technique"), json.at("settings").dump(), "", json.at("default")},
          .api = enum_of<Api>(json.at("api"), api_names),
          .raster = enum_of<Raster>(json.at("raster"), raster_names),
          .tunable = json.at("tunable"),
          .number = json.at("number"),
          .result = result_of(json),
          .repeat_trees_ms = or_empty<std::vector<double>>(json.at("trees_ms_repeats"))};
  const std::string name = json.at("name");
  if (name != run.series) run.variant.label = name.substr(run.series.size() + 1);
  if (!json.at("images").empty()) {
    // Only the name is taken, so that a summary cannot point at files outside its folder.
    const std::string file = std::filesystem::path(json["images"][0].get<std::string>()).filename().string();
    run.picture_stem = "images/" + file.substr(0, file.rfind("-tick"));
  }
  for (const auto& [key, all] : json.at("statistics").items())
    run.statistics.push_back({key, {all.at("mean"), all.at("median"), all.at("min"), all.at("max"), all.at("p95")}});
  if (run.ok() && run.repeat_trees_ms.empty()) throw std::invalid_argument(name + " has no times");
  return run;
}

/// The frames of each of `run_count` runs.
std::vector<std::vector<FrameResult>> read_frames_csv(const std::filesystem::path& file, size_t run_count) {
  const std::vector<std::vector<std::string>> rows = read_csv(read_file(file), file.string());
  const auto fail = [&](size_t row, std::string_view problem) {
    throw InputError(fmt::format("{}: row {}: {}; it must be the comma-separated file that forestlod wrote",
                                 file.string(), row + 1, problem));
  };
  if (rows.empty() || rows[0][0] != "run") fail(0, R"(expected a header that starts with "run,")");
  const auto field = [&](size_t row, std::string_view key) -> Reading {
    const auto column = static_cast<size_t>(std::ranges::find(rows[0], key) - rows[0].begin());
    if (column == rows[0].size() || rows[row][column].empty()) return std::nullopt;
    const std::string& text = rows[row][column];
    double value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ptr != text.data() + text.size() ||
        !std::isfinite(value))
      fail(row, fmt::format(R"({} is "{}", not a number)", key, text));
    return value;
  };
  std::vector<std::vector<FrameResult>> frames(run_count);
  for (size_t row = 1; row < rows.size(); ++row) {
    if (rows[row].size() != rows[0].size()) fail(row, "it has another number of fields than the header");
    const double run = field(row, "run").value_or(-1);
    if (run < 0 || run >= static_cast<double>(run_count)) fail(row, "summary.json has no such run");
    FrameResult& frame =
        frames[static_cast<size_t>(run)].emplace_back(static_cast<int>(field(row, "tick").value_or(0)));
    for (const auto& [key, member] : all_measures) frame.*member = field(row, key);
  }
  return frames;
}

/// Reports are made from the frames, so they must be the ones that the summary was made from.
void check_frames(const Run& run, const Json& summarised, const std::filesystem::path& file) {
  for (const auto& [key, member] : all_measures) {
    const Json stated = summarised.value(key, Json());
    const Reading mean = run.mean(member);
    const bool agrees =
        stated.is_null() ? !mean
                         : mean && std::abs(*mean - stated.at("mean").get<double>()) <= 1e-6 * std::abs(*mean) + 1e-9;
    if (!agrees)
      throw InputError(fmt::format("{}: the {} of {} is not what summary.json says; one of the two was changed or cut",
                                   file.string(), key, run.name()));
  }
}

Results results_of(const Json& summary, const std::filesystem::path& folder) {
  const Json& experiment = summary.at("experiment");
  Results results{.name = experiment.at("name"),
                  .experiment = experiment.dump(),
                  .repeats = experiment.at("repeats"),
                  .frames_in_flight = experiment.value("frames_in_flight", 1),
                  .version = summary.at("version"),
                  .commit = summary.at("commit"),
                  .design = summary.at("design"),
                  .identity = summary.at("identity"),
                  .machine = machine_of(summary.at("device")),
                  .commands = summary.at("commands"),
                  .planned_runs = summary.at("planned_runs"),
                  .notes = summary.at("notes"),
                  .spent_s = statistics_of(summary.at("spent_s")),
                  .folders = {folder}};
  for (const Json& claim : experiment.value("claims", Json::array()))
    results.claims.push_back(read_claim(JsonNode(claim, (folder / "summary.json").string())));
  std::map<size_t, size_t> places;
  for (const Json& json : summary.at("comparisons")) {
    places[json.at("number")] = results.comparisons.size();
    results.comparisons.push_back(comparison_of(json));
  }
  auto frames = read_frames_csv(folder / "frames.csv", summary.at("runs").size());
  for (size_t index = 0; const Json& json : summary.at("runs")) {
    Comparison& comparison = results.comparisons[places.at(json.at("comparison"))];
    comparison.grow_s = reading_of(json.at("grow_s"));
    comparison.paint_s = reading_of(json.at("paint_s"));
    Run& run = comparison.runs.emplace_back(run_of(json));
    run.result.measured.frames = std::move(frames[index++]);
    std::ranges::stable_sort(run.result.measured.frames, {}, &FrameResult::tick);
    check_frames(run, json, folder / "frames.csv");
  }
  return results;
}

}  // namespace

Results read_results(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "summary.json";
  // A large experiment's summary passes the size limit of a file that a person writes.
  const JsonNode root = JsonNode::parse(read_file(file), file.string());
  if (root.at("format").integer({1, 1e6}) > summary_format) root.fail("a later release wrote this; upgrade forestlod");
  const auto fail = [&](const std::exception& error) {
    root.fail(fmt::format("not a summary that forestlod wrote: {}", error.what()));
  };
  try {
    Json summary = root.json();
    if (!summary.contains("comparisons")) complete_old_summary(summary);
    return results_of(summary, folder);
  } catch (const Json::exception& error) {
    fail(error);
  } catch (const std::logic_error& error) {
    fail(error);
  }
  return {};
}

}  // namespace forestlod
