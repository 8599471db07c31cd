#include "core/scene/stems/options.hpp"

#include "core/base/params.hpp"
#include "core/base/schema.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

constexpr size_t max_codes = 10'000;
constexpr std::array<std::string_view, 2> decimal_marks{".", ","};
constexpr std::array column_keys{std::pair("x", &StemOptions::x), std::pair("y", &StemOptions::y),
                                 std::pair("species", &StemOptions::species), std::pair("height", &StemOptions::height),
                                 std::pair("diameter", &StemOptions::diameter)};
constexpr std::array unit_keys{std::pair("position", &StemOptions::position_unit),
                               std::pair("height", &StemOptions::height_unit),
                               std::pair("diameter", &StemOptions::diameter_unit)};

template <class Value>
void agree(const JsonNode& node, std::optional<Value>& held, Value value) {
  if (held && *held != value) node.fail("an earlier entry says otherwise of this file; say it once");
  held = std::move(value);
}

std::span<const std::string_view> units_for(std::optional<Unit> StemOptions::* member) {
  return std::span(unit_names).first(unit_names.size() - (member == &StemOptions::position_unit ? 0 : 1));
}

void allow_only(const JsonNode& node, const auto& table) {
  std::vector<std::string_view> keys;
  keys.reserve(table.size());
  for (const auto& [key, member] : table) keys.emplace_back(key);
  node.allow_keys(keys);
}

void read_columns(const JsonNode& columns, StemOptions& options) {
  allow_only(columns, column_keys);
  if (columns.find("x").has_value() != columns.find("y").has_value()) columns.fail(R"(give both "x" and "y")");
  for (const auto& [key, member] : column_keys) {
    const auto name = columns.find(key);
    if (!name) continue;
    const bool needed = member == &StemOptions::x || member == &StemOptions::y;
    agree(*name, options.*member, name->json().is_null() && !needed ? "" : name->string());
  }
  if (options.x && options.x == options.y) columns.fail(R"("x" and "y" name the same column)");
}

}  // namespace

double metres_in(Unit unit) {
  return std::array{1.0, 0.1, 0.01, 0.001, 1000.0, 0.3048, 0.0254}.at(static_cast<size_t>(unit));
}

std::vector<std::string> read_codes(const JsonNode& list) {
  std::vector<std::string> codes;
  for (const JsonNode& code : list.items(1, max_codes)) {
    codes.push_back(code.json().is_number_integer() ? code.json().dump() : lower_case(code.string()));
  }
  return codes;
}

void read_stem_options(const JsonNode& entry, StemOptions& options) {
  if (const auto columns = entry.find("columns")) read_columns(*columns, options);
  if (const auto units = entry.find("units")) {
    allow_only(*units, unit_keys);
    for (const auto& [key, member] : unit_keys) {
      if (const auto unit = units->find(key))
        agree(*unit, options.*member, static_cast<Unit>(unit->choice("unit", units_for(member))));
    }
  }
  if (const auto mark = entry.find("decimal_mark"))
    agree(*mark, options.decimal_mark, decimal_marks.at(mark->choice("decimal mark", decimal_marks))[0]);
  if (const auto codes = entry.find("skip_codes")) agree(*codes, options.skip_codes, read_codes(*codes));
}

Json stem_options_to_json(const StemOptions& options) {
  Json entry = Json::object();
  for (const auto& [key, member] : column_keys) {
    if (const auto& name = options.*member) entry["columns"][key] = name->empty() ? Json() : Json(*name);
  }
  for (const auto& [key, member] : unit_keys) {
    if (const auto unit = options.*member) entry["units"][key] = name_of(*unit, unit_names);
  }
  if (options.decimal_mark) entry["decimal_mark"] = std::string(1, *options.decimal_mark);
  if (options.skip_codes) entry["skip_codes"] = *options.skip_codes;
  return entry;
}

Json stem_map_schema() {
  using namespace schema;
  Json columns;
  for (const auto& [key, member] : column_keys) {
    columns[key] = any_of({text("A column's name in the header"), {{"type", "null"}}});
  }
  Json units;
  for (const auto& [key, member] : unit_keys) units[key] = {{"enum", units_for(member)}};
  const Json codes = list(any_of({text("A value of the species column"), {{"type", "integer"}}}), 1, max_codes);
  return {{"columns", object({}, columns)},
          {"units", object({}, units)},
          {"decimal_mark", {{"enum", decimal_marks}}},
          {"skip_codes", codes},
          {"codes", codes}};
}

}  // namespace forestlod
