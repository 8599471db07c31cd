#include "core/experiment/report/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <inja/inja.hpp>

#include "core/base/embedded.hpp"
#include "core/base/files.hpp"
#include "core/experiment/false_colour.hpp"
#include "core/experiment/report/charts.hpp"
#include "core/experiment/report/gallery.hpp"
#include "core/experiment/report/sentences.hpp"
#include "core/experiment/report/tables.hpp"

namespace forestlod {
namespace {

/// Gathers a page's charts and tables, and writes each as a file too.
class Page {
 public:
  Page(std::filesystem::path folder, const std::string& name, const Changes* changes) : folder_(std::move(folder)) {
    data = {{"name", name}, {"overview", Json::array()}};
    // They would be taken for this page's.
    for (const char* stale : {"tables/changes.csv", "tables/changes.tex"}) remove(folder_ / stale);
    if (changes != nullptr) data["overview"].push_back(add(changes_table(*changes)));
  }

  Json add(const Table& table, const std::string& prefix = "") const {
    const std::string file = "tables/" + prefix + table.name;
    Json json{{"title", table.title},
              {"file", table.rows.empty() ? "" : file},
              {"footnotes", table.footnotes},
              {"rows", Json::array()}};
    if (table.rows.empty()) return json;
    write_file(folder_ / (file + ".csv"), table_csv(table));
    write_file(folder_ / (file + ".tex"), table_latex(table));
    std::vector<const char*> kinds;
    for (size_t column = 0; column < table.header.size(); ++column) {
      kinds.push_back(table.holds_numbers(column) ? "number" : table.holds_prose(column) ? "prose" : "text");
      json["header"].push_back({{"text", table.header[column]}, {"kind", kinds.back()}});
    }
    for (const std::vector<Cell>& row : table.rows) {
      Json& cells = json["rows"].emplace_back();
      for (size_t column = 0; column < row.size(); ++column)
        cells.push_back({{"text", row[column].text}, {"kind", kinds[column]}});
    }
    return json;
  }

  /// Those that have rows.
  Json add(const std::vector<Table>& tables, const std::string& prefix) const {
    Json all = Json::array();
    for (const Table& table : tables) {
      if (!table.rows.empty()) all.push_back(add(table, prefix));
    }
    return all;
  }

  Json add(const std::vector<Chart>& charts, const std::string& prefix = "") {
    Json all = Json::array();
    for (const auto& [name, svg] : charts) {
      if (svg.empty()) continue;
      const std::string file = fmt::format("charts/{}{}.svg", prefix, name);
      write_file(folder_ / file, svg);
      all.push_back({{"file", file}, {"markup", markup(svg)}});
    }
    return all;
  }

  /// Text that the template must not escape. It gets a mark, which `write` replaces.
  size_t markup(std::string text) {
    markups_.push_back(std::move(text));
    return markups_.size() - 1;
  }

  void write(std::string_view template_name) const {
    const auto source = [](std::string_view name) {
      return embedded_text(fmt::format("core/experiment/report/{}", name));
    };
    inja::Environment templates;
    templates.set_html_autoescape(true);
    templates.set_search_included_templates_in_files(false);
    for (const char* part : {"report.css", "report.js", "head.html", "table.html", "charts.html", "verdicts.html"})
      templates.include_template(part, templates.parse(source(part)));
    const std::string text = templates.render(source(template_name), inja::json(data));
    // No escaped text can hold a mark, since it starts with an angle bracket.
    constexpr std::string_view mark = "<markup ";
    std::string page;
    size_t done = 0;
    for (size_t at = 0; (at = text.find(mark, done)) != std::string::npos; done = text.find('>', at) + 1)
      page.append(text, done, at - done).append(markups_.at(std::stoul(text.substr(at + mark.size(), 20))));
    write_file(folder_ / "report.html", page.append(text, done));
  }

  Json data;

 private:
  std::filesystem::path folder_;
  std::vector<std::string> markups_;
};

Json verdicts_json(const Results& results) {
  Json verdicts = Json::array();
  for (const Comparison& comparison : results.comparisons) {
    Json findings = Json::array();
    for (const auto& [topic, text] : findings_on(comparison, results.machine.software))
      findings.push_back({{"topic", topic}, {"text", text}});
    verdicts.push_back({{"name", comparison.name()}, {"number", comparison.number}, {"findings", findings}});
  }
  return {{"name", results.name},
          {"conditions", conditions_of(results)},
          {"verdicts", verdicts},
          {"caveats", results.caveats()},
          {"link", ""}};
}

Json comparison_json(Page& page, const Results& results, const Comparison& comparison) {
  const bool software = results.machine.software;
  const std::string prefix = fmt::format("{}-", comparison.number);
  return {
      {"heading", heading_of(comparison)},
      {"number", comparison.number},
      {"costs", page.add(cost_charts(comparison, software), prefix)},
      {"tables", page.add({ranking_table(comparison, software), ratios_table(comparison, software),
                           runs_table(comparison, software)},
                          prefix)},
      {"along", page.add(path_charts(comparison, software), prefix)},
      {"settings", page.add(setting_charts(comparison, results), prefix)},
      {"parts", page.add(part_charts(comparison, software), prefix)},
      {"details",
       page.add({passes_table(comparison, software), memory_table(comparison), statistics_table(comparison)}, prefix)}};
}

Json ramps_json() {
  const auto css = [](Rgba8 colour) { return fmt::format("#{:02x}{:02x}{:02x}", colour.r, colour.g, colour.b); };
  Json ramps;
  for (int step = 0; step <= 4; ++step) ramps["heat"].push_back(css(heat(static_cast<float>(step) / 4)));
  for (size_t level = 0; level < level_colour_count; ++level) ramps["levels"].push_back(css(level_colour(level)));
  return ramps;
}

/// As JSON in which no tag can start or end.
std::string script_data(const Json& value) {
  std::string safe;
  for (const char letter : value.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (letter == '<') {
      safe += "\\u003c";
    } else {
      safe += letter;
    }
  }
  return safe;
}

void add_claims(Page& page, std::span<const Results> all) {
  if (const Table claims = claims_table(all); !claims.rows.empty()) page.data["overview"].push_back(page.add(claims));
}

}  // namespace

void write_report(const Results& results, const std::filesystem::path& folder, const Changes* changes) {
  Page page(folder, results.name, changes);
  add_claims(page, {&results, 1});
  page.data["part"] = verdicts_json(results);
  page.data["notes"] = results.notes;
  page.data["commands"] = results.commands;
  page.data["build"] = fmt::format("forestlod {} ({}). OpenGL: {}. Vulkan: {}.", results.version, results.commit,
                                   results.machine.gl_driver, results.machine.vulkan_driver);
  page.data["trends"] = page.data["comparisons"] = Json::array();
  for (const Trend& trend : trends_in(results))
    page.data["trends"].push_back({{"charts", page.add(trend.charts)}, {"table", page.add(trend.table)}});
  for (const Comparison& comparison : results.comparisons)
    page.data["comparisons"].push_back(comparison_json(page, results, comparison));
  page.data["pictures"] = page.markup(script_data({{"galleries", galleries_of(results)}, {"ramps", ramps_json()}}));
  page.write("report.html");
}

void write_index(std::span<const Results> parts, const std::filesystem::path& folder, const Changes* changes) {
  Page page(folder, fmt::format("{} sets of results", parts.size()), changes);
  add_claims(page, parts);
  for (const Results& results : parts) {
    Json part = verdicts_json(results);
    part["link"] = results.folders.front().filename().string() + "/report.html";
    page.data["parts"].push_back(std::move(part));
  }
  page.write("index.html");
}

std::string report_text(const Results& results) {
  std::string text = conditions_of(results) + "\n";
  const bool software = results.machine.software;
  for (const Comparison& comparison : results.comparisons) {
    text += fmt::format("\n{}\n\n{}\n{}\n", heading_of(comparison), table_text(runs_table(comparison, software)),
                        table_text(ranking_table(comparison, software)));
    for (const auto& [topic, finding] : findings_on(comparison, software))
      text += fmt::format("{}: {}\n", topic, finding);
  }
  const Table claims = claims_table({&results, 1});
  for (const std::vector<Cell>& row : claims.rows) {
    text += "\n";
    for (size_t column = 0; column + 1 < row.size(); ++column) {
      if (!row[column].text.empty()) text += fmt::format("{:>10}  {}\n", claims.header[column], row[column].text);
    }
  }
  for (const std::string& caveat : results.caveats()) text += "\n" + caveat + "\n";
  return text;
}

}  // namespace forestlod
