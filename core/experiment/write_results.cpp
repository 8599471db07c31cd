#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/base/csv.hpp"
#include "core/base/drafts.hpp"
#include "core/experiment/claim_check.hpp"
#include "core/experiment/ranking.hpp"
#include "core/experiment/result_files.hpp"
#include "core/experiment/verdict.hpp"

namespace forestlod {
namespace {

Json or_null(Reading value) { return value ? Json(*value) : Json(); }
Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json machine_json(const Machine& machine) {
  return {{"name", machine.name},
          {"software", machine.software},
          {"driver", {{"gl", or_null(machine.gl_driver)}, {"vulkan", or_null(machine.vulkan_driver)}}},
          {"processor", or_null(machine.processor)},
          {"validated", machine.validated}};
}

Json statistics_json(const Statistics& statistics) {
  Json json;
  for (const Statistic& statistic : statistics) json[statistic.name] = statistic.value;
  return json;
}

Json swept_json(const Comparison& comparison) {
  Json swept = Json::object();
  for (const auto& [key, value] : comparison.swept) swept[key] = Json::parse(value);
  return swept;
}

Json summary_of(const Summary& all) {
  return {{"mean", all.mean}, {"median", all.median}, {"min", all.min}, {"max", all.max}, {"p95", all.p95}};
}

Json run_json(const Comparison& comparison, const Run& run) {
  const JobResult& result = run.result;
  const auto if_ok = [&](Json value) { return run.ok() ? std::move(value) : Json(); };
  const GpuBytes& bytes = result.gpu_bytes;
  Json json{{"scene", comparison.scene},
            {"path", comparison.path},
            {"technique", run.variant.technique},
            {"name", run.name()},
            {"number", run.number},
            {"comparison", comparison.number},
            {"series", run.series},
            {"default", run.variant.is_default},
            {"tunable", run.tunable},
            {"swept", swept_json(comparison)},
            {"settings", Json::parse(run.variant.settings)},
            {"api", name_of(run.api, api_names)},
            {"raster", name_of(run.raster, raster_names)},
            {"status", name_of(result.status, status_names)},
            {"reason", run.ok() ? Json() : Json(result.reason)},
            {"errors_missing", or_null(result.measured.errors_missing)},
            {"draws_interaction", result.draws_interaction ? Json(*result.draws_interaction) : Json()},
            {"grow_s", or_null(comparison.grow_s)},
            {"paint_s", or_null(comparison.paint_s)},
            {"build_s", if_ok(result.build_s)},
            {"gpu_bytes", if_ok(bytes.total())},
            {"gpu_bytes_by_kind",
             if_ok({{"geometry", bytes.geometry}, {"textures", bytes.textures}, {"working", bytes.working}})}};
  for (const auto& [key, member] : all_measures) {
    const auto all = run.summary(member);
    json[key] = all ? summary_of(*all) : Json();
  }
  json["statistics"] = nullptr;
  for (const auto& [name, all] : run.statistics) json["statistics"][name] = summary_of(all);
  json["build_steps_s"] = statistics_json(result.build_steps_s);
  json["trees_ms_repeats"] = if_ok(run.repeat_trees_ms);
  json["trees_ms_margin"] = or_null(run.trees_ms().value_or(Estimate()).margin());
  json["trees_ms_drift"] = or_null(run.drift());
  json["passes_ms"] = nullptr;
  for (const PassTime& pass : result.measured.passes) json["passes_ms"][pass.name] = pass.ms;
  json["images"] = Json::array();
  for (const Shot& shot : comparison.shots) {
    if (run.ok()) json["images"].push_back(picture_file(run.picture_stem, shot.tick));
  }
  return json;
}

Json ranking_json(const Comparison& comparison) {
  const Verdict verdict = verdict_on(comparison.runs);
  const Ranking& ranking = verdict.ranking;
  const auto names_of = [](const std::vector<const Run*>& runs) {
    Json names = Json::array();
    for (const Run* run : runs) names.push_back(run->series);
    return names;
  };
  Json places = Json::array();
  for (const Place& place : ranking.places) {
    places.push_back({{"rank", place.rank},
                      {"name", place.series},
                      {"trees_ms", place.cost.trees_ms.value},
                      {"trees_ms_margin", or_null(place.cost.trees_ms.margin())},
                      {"upper_bound", place.cost.upper_bound}});
  }
  return {{"scene", comparison.scene},
          {"path", comparison.path},
          {"flip", or_null(ranking.flip)},
          {"places", places},
          {"not_reached", ranking.not_reached},
          {"fastest", names_of(verdict.fastest)},
          {"smallest", names_of(verdict.smallest)},
          {"most_faithful", names_of(verdict.most_faithful)}};
}

Json comparison_json(const Comparison& comparison) {
  Json shots = Json::array();
  for (const Shot& shot : comparison.shots) {
    shots.push_back({{"tick", shot.tick},
                     {"trees_px", {shot.corner.x, shot.corner.y, shot.size.x, shot.size.y}},
                     {"has_reference", shot.has_reference}});
  }
  return {{"number", comparison.number},
          {"scene", comparison.scene},
          {"path", comparison.path},
          {"swept", swept_json(comparison)},
          {"size", {comparison.size_px.x, comparison.size_px.y}},
          {"aa", name_of(comparison.aa.method, aa_names)},
          {"alpha_to_coverage", comparison.aa.covers_by_alpha()},
          {"trees", comparison.trees},
          {"source_triangles", comparison.source_triangles},
          {"every_tick", comparison.every_tick},
          {"interleaved", comparison.interleaved},
          {"drift", or_null(comparison.drift())},
          {"shots", shots}};
}

Json claim_json(const Claim& claim, const Results& results) {
  const ClaimCheck test = check_claim(claim, results);
  return {{"claim", claim.text},
          {"published", claim.published},
          {"ours", test.ours ? Json(test.ours->value) : Json()},
          {"ours_margin", or_null(test.ours.value_or(Estimate()).margin())},
          {"outcome", name_of(test.outcome, claim_outcome_names)},
          {"remark", or_null(test.remark)}};
}

std::string summary_json(const Results& results) {
  Json root{{"format", summary_format},
            {"version", results.version},
            {"commit", results.commit},
            {"identity", results.identity},
            {"design", results.design},
            {"commands", results.commands},
            {"device", machine_json(results.machine)},
            {"caveats", results.caveats()},
            {"notes", results.notes},
            {"spent_s", statistics_json(results.spent_s)},
            {"planned_runs", results.planned_runs},
            {"experiment", Json::parse(results.experiment)}};
  for (const char* list : {"claims", "comparisons", "rankings", "runs"}) root[list] = Json::array();
  for (const Claim& claim : results.claims) root["claims"].push_back(claim_json(claim, results));
  for (const Comparison& comparison : results.comparisons) {
    root["comparisons"].push_back(comparison_json(comparison));
    root["rankings"].push_back(ranking_json(comparison));
    for (const Run& run : comparison.runs) root["runs"].push_back(run_json(comparison, run));
  }
  return json_text(root) + "\n";
}

/// The names of the swept values' columns: the experiment's own keys, then the techniques' settings.
std::vector<std::string> swept_columns(const Results& results) {
  const Json experiment = Json::parse(results.experiment);
  std::vector<std::string> columns;
  const auto add = [&](const Json& owner, std::string_view prefix) {
    const Json sweep = owner.value("sweep", Json::object());
    for (const auto& item : sweep.items()) {
      const std::string column = fmt::format("{}.{}", prefix, item.key());
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  };
  add(experiment, "swept");
  for (const Json& entry : experiment.value("techniques", Json::array())) add(entry, "settings");
  return columns;
}

std::string swept_fields(const std::vector<std::string>& columns, const Comparison& comparison, const Run& run) {
  const Json owners{{"swept", swept_json(comparison)}, {"settings", Json::parse(run.variant.settings)}};
  std::string fields;
  for (const std::string& column : columns) {
    const size_t dot = column.find('.');
    const Json value = owners[column.substr(0, dot)].value(column.substr(dot + 1), Json());
    fields += "," + (value.is_null() ? "" : value.is_number() ? value.dump() : csv_text(value_text(value)));
  }
  return fields;
}

std::string frames_csv(const Results& results) {
  const std::vector<std::string> swept = swept_columns(results);
  std::string text = "run,scene,path,technique,name,raster,software_driver,tick,time_s";
  for (const NamedMeasure& measure : all_measures) text += fmt::format(",{}", measure.key);
  text += ",series,device";
  for (const std::string& column : swept) text += "," + csv_text(column);
  size_t index = 0;
  for (const Comparison& comparison : results.comparisons) {
    for (const Run& run : comparison.runs) {
      const std::string start =
          fmt::format("\n{},{},{},{},{},{},{}", index++, csv_text(comparison.scene), csv_text(comparison.path),
                      csv_text(run.variant.technique), csv_text(run.name()), name_of(run.raster, raster_names),
                      results.machine.software ? "TRUE" : "FALSE");
      const std::string end = fmt::format(",{},{}{}", csv_text(run.series), csv_text(results.machine.description()),
                                          swept_fields(swept, comparison, run));
      for (const FrameResult& frame : run.frames()) {
        text += fmt::format("{},{},{:.4f}", start, frame.tick, static_cast<double>(frame.tick) / ticks_per_second);
        for (const NamedMeasure& measure : all_measures) {
          const Reading value = frame.*measure.member;
          text += value ? fmt::format(",{}", *value) : ",";
        }
        text += end;
      }
    }
  }
  return text + "\n";
}

}  // namespace

void write_results(const Results& results, const std::filesystem::path& folder) {
  // The summary comes last, since it is what marks a folder as holding results.
  write_files({{folder / "frames.csv", frames_csv(results)}, {folder / "summary.json", summary_json(results)}});
}

}  // namespace forestlod
