#include "core/scene/stems/stem_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/limited_file.hpp"
#include "core/base/text.hpp"
#include "core/scene/planting_spec.hpp"
#include "core/scene/stems/coordinates.hpp"
#include "core/scene/stems/heights.hpp"
#include "core/scene/stems/table.hpp"

namespace forestlod {
namespace {

using namespace std::string_view_literals;

constexpr uintmax_t max_file_bytes = 512 << 20;
constexpr std::array text_extensions{".csv"sv, ".tsv"sv, ".txt"sv, ".tab"sv, ".dat"sv};
constexpr std::array binary_extensions{".xlsx"sv, ".xls"sv, ".ods"sv,   ".numbers"sv, ".shp"sv,
                                       ".dbf"sv,  ".rds"sv, ".rdata"sv, ".rda"sv,     ".gpkg"sv};

/// Rows that are no tree, for a note.
class LeftOut {
 public:
  void add(size_t line) {
    if (count_++ < 5) lines_.push_back(line);
  }

  void note(std::string_view why, std::vector<std::string>& notes) const {
    if (count_ == 0) return;
    notes.push_back(fmt::format("left out {} {} {}: line {}{}", count_, count_ == 1 ? "row" : "rows", why,
                                fmt::join(lines_, ", "), count_ > lines_.size() ? " and more" : ""));
  }

 private:
  size_t count_ = 0;
  std::vector<size_t> lines_;
};

bool marks_no_data(double value) { return value == -9999 || value == -99999; }

class StemReader {
 public:
  StemReader(std::string_view text, std::string_view source, const StemOptions& options, SpeciesColumn species)
      : source_(source),
        options_(options),
        table_(text, source, options),
        axes_(table_.header().coordinates(options)),
        heights_(table_.header().heights(options)),
        diameters_(table_.header().diameters(options)),
        species_(table_.header().species(options, species == SpeciesColumn::needed)) {
    std::vector<Column> numbers(axes_.begin(), axes_.end());
    for (const auto* sizes : {&heights_, &diameters_}) numbers.insert(numbers.end(), sizes->begin(), sizes->end());
    table_.set_numeric_columns(std::move(numbers));
  }

  StemMap read() && {
    while (table_.next()) read_row();
    if (map_.stems.empty()) throw InputError(fmt::format("{}: no row under the header has a position", source_));
    map_.notes.push_back(
        fmt::format("{} trees, at {} and {} in {}", map_.stems.size(), axes_[0].name, axes_[1].name,
                    name_of(options_.position_unit.value_or(axes_[0].unit.value_or(Unit::m)), unit_names)));
    if (!heights_.empty()) {
      map_.notes.back() +=
          fmt::format(", with heights in {} from {}", name_of(height_unit(), unit_names), title(heights_));
    }
    if (heights_.empty() && diameters_.empty() && !options_.height && !options_.diameter) {
      map_.notes.push_back(
          fmt::format(R"(no height or diameter was found among {}, so the trees have their prototypes' )"
                      R"(sizes; "columns" can name one)",
                      table_.header().listed()));
    }
    if (table_.is_shifted())
      map_.notes.emplace_back("the first value of each row has no header, and is taken for R's row name");
    unplaced_.note("with no position", map_.notes);
    remarks_.note("of comments, totals or headers", map_.notes);
    positions_to_metres(map_, axes_, options_.position_unit, source_);
    check_spread(map_, source_);
    Column diameter = diameters_.empty() ? Column() : Column{0, title(diameters_), diameters_[0].unit};
    if (options_.diameter_unit || diameter.unit == Unit::degrees) diameter.unit = options_.diameter_unit;
    fill_heights(map_, diameter, source_);
    return std::move(map_);
  }

 private:
  static std::string title(std::span<const Column> years) {
    return years[0].name + (years.size() > 1 ? " or else an earlier year" : "");
  }

  Unit height_unit() const {
    const Unit named = heights_[0].unit.value_or(Unit::m);
    return options_.height_unit.value_or(named == Unit::degrees ? Unit::m : named);
  }

  /// Whether this is a row of units under the header.
  bool read_units() {
    if (!map_.stems.empty() || table_.text(axes_[0]).find_first_of("0123456789") != std::string_view::npos)
      return false;
    bool any = false;
    for (const std::span<Column> columns : {std::span<Column>(axes_), std::span(heights_), std::span(diameters_)}) {
      for (Column& column : columns) {
        const auto unit = unit_in(table_.text(column));
        if (unit) column.unit = unit;
        any |= unit.has_value();
      }
    }
    return any;
  }

  void read_row() {
    const CsvReader& row = table_.reader();
    if (table_.is_remark(axes_[0], !species_.empty() && species_[0].index == 0)) return remarks_.add(row.line());
    if (read_units()) return;
    table_.check_width();
    const std::optional<double> x = table_.number(axes_[0]);
    const std::optional<double> y = table_.number(axes_[1]);
    if (!x || !y || marks_no_data(*x) || marks_no_data(*y) || (x == -999 && y == -999))
      return unplaced_.add(row.line());
    if (static_cast<double>(map_.stems.size()) == tree_count_range.high)
      row.fail(fmt::format("over the limit of {} trees; keep a part of the plot", tree_count_range.high));
    map_.stems.push_back({{*x, *y},
                          read_height_m(),
                          static_cast<float>(std::min(read_size(diameters_), 1e30)),
                          read_code(),
                          static_cast<uint32_t>(row.line())});
  }

  /// The latest that was measured. Surveys write 0 or less for one that was not.
  double read_size(std::span<const Column> years) {
    for (const Column& year : years) {
      if (const double size = table_.number(year).value_or(0); size > 0) return size;
    }
    return 0;
  }

  float read_height_m() {
    const double height = read_size(heights_);
    if (height == 0) return 0;
    const double height_m = height * metres_in(height_unit());
    if (height_m < tree_height_range_m.low || height_m > tree_height_range_m.high) {
      table_.reader().fail(fmt::format(
          R"(a height of {} {} is outside {} to {} m. If {} has another unit, give "units": {{"height": ...}} in the )"
          R"(scene; if it is no tree's height, give "columns": {{"height": null}})",
          height, name_of(height_unit(), unit_names), tree_height_range_m.low, tree_height_range_m.high,
          heights_[0].name));
    }
    return static_cast<float>(height_m);
  }

  uint32_t read_code() {
    if (species_.empty()) return 0;
    const auto [entry, is_new] =
        code_indices_.try_emplace(lower_case(table_.text(species_[0])), static_cast<uint32_t>(map_.codes.size()));
    if (is_new) map_.codes.push_back(entry->first);
    return entry->second;
  }

  std::string_view source_;
  const StemOptions& options_;
  StemTable table_;
  std::array<Column, 2> axes_;
  std::vector<Column> heights_;
  std::vector<Column> diameters_;
  std::vector<Column> species_;
  std::unordered_map<std::string, uint32_t> code_indices_;
  LeftOut unplaced_;
  LeftOut remarks_;
  StemMap map_;
};

}  // namespace

StemMap parse_stem_map(std::string_view text, std::string_view source, const StemOptions& options,
                       SpeciesColumn species) {
  if (text.substr(0, 1024).find('\0') != std::string_view::npos)
    throw InputError(fmt::format("{}: not UTF-8 text; save the table as CSV in UTF-8", source));
  return StemReader(text, source, options, species).read();
}

StemMap read_stem_map(const std::filesystem::path& file, const StemOptions& options, SpeciesColumn species) {
  if (std::ranges::count(binary_extensions, lower_extension(file)) > 0)
    throw InputError(fmt::format("{}: a stem map is a table in text; save it as CSV", file.string()));
  return parse_stem_map(read_file_within(file, max_file_bytes, "a stem map; keep fewer columns or rows"), file.string(),
                        options, species);
}

bool is_table_file(const std::filesystem::path& file) {
  const std::string extension = lower_extension(file);
  return std::ranges::count(text_extensions, extension) + std::ranges::count(binary_extensions, extension) > 0;
}

}  // namespace forestlod
