#include "core/scene/stems/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/numerals.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

using namespace std::string_view_literals;

constexpr size_t max_title_rows = 200;
constexpr std::array missing_marks{"na"sv,  "n/a"sv, "#n/a"sv, "<na>"sv, "nan"sv, "null"sv, "none"sv, "n.a."sv,
                                   "\\n"sv, "."sv,   "-"sv,    "--"sv,   "?"sv,   "–"sv,    "—"sv};
constexpr std::array summary_words{"total"sv,      "totals"sv,  "grand total"sv, "subtotal"sv, "sum"sv, "summe"sv,
                                   "mean"sv,       "average"sv, "count"sv,       "min"sv,      "max"sv, "minimum"sv,
                                   "maximum"sv,    "median"sv,  "sd"sv,          "stdev"sv,    "std"sv, "avg"sv,
                                   "mittelwert"sv, "gesamt"sv,  "moyenne"sv,     "media"sv,    "suma"sv};

bool is_word_of(std::string_view text, std::span<const std::string_view> words) {
  if (text.empty() || text.size() > 12 || std::isdigit(static_cast<unsigned char>(text.back())) != 0) return false;
  return std::ranges::find(words, lower_case(text.substr(0, text.find(':')))) != words.end();
}

bool is_numeral(std::string_view text) { return parse_numeral(text, '.') || parse_numeral(text, ','); }

/// A row that may be the header.
struct Candidate {
  CsvReader reader;
  bool names_coordinates = false;
  bool is_above_numbers = false;

  /// A title is split into words by blanks, so any other separator comes first.
  auto merit() const {
    const size_t width = reader.fields().size();
    return std::tuple(names_coordinates && is_above_numbers, names_coordinates,
                      width > 1 && reader.separator() != CsvReader::blanks, is_above_numbers, width);
  }
};

/// The rows of the text's start, as far as they can be read with this separator.
std::vector<CsvReader> first_rows(CsvReader reader, std::optional<InputError>& fault) {
  std::vector<CsvReader> rows;
  try {
    while (rows.size() < max_title_rows && reader.next()) {
      rows.push_back(reader);
    }
  } catch (const InputError& error) {
    if (!fault) fault = error;
  }
  return rows;
}

CsvReader find_header(std::string_view text, std::string_view source, const StemOptions& options) {
  std::optional<Candidate> best;
  std::optional<InputError> fault;
  for (const char separator : {',', ';', '\t', '|', CsvReader::blanks}) {
    const std::vector<CsvReader> rows = first_rows({text, separator, source}, fault);
    for (size_t index = 0;
         index < rows.size() && !(best && std::get<0>(best->merit()) && best->reader.line() < rows[index].line());
         ++index) {
      const Candidate row{rows[index], !Header(rows[index]).coordinate_pairs(options).empty(),
                          index + 1 < rows.size() && std::ranges::count_if(rows[index + 1].fields(), is_numeral) >= 2};
      if (!best || row.merit() > best->merit()) best = row;
    }
  }
  if (fault && !(best && best->names_coordinates)) throw InputError(*fault);
  if (!best) throw InputError(fmt::format("{}: it is empty; a stem map has a header, then a row a tree", source));
  return best->reader;
}

}  // namespace

StemTable::StemTable(std::string_view text, std::string_view source, const StemOptions& options)
    : reader_(find_header(text, source, options)),
      header_(reader_),
      header_row_(reader_.row()),
      decimal_mark_(options.decimal_mark) {}

/// R quotes them, and its header too. With quotes off they count the rows.
bool StemTable::has_row_names() const {
  if (reader_.row().starts_with('"') && header_row_.starts_with('"')) return true;
  CsvReader ahead = reader_;
  int rows = 1;
  for (; ahead.fields()[0] == std::to_string(rows); ++rows) {
    if (rows == 20 || !ahead.next()) return rows >= 3;
  }
  return false;
}

bool StemTable::next() {
  if (!reader_.next()) return false;
  if (!shift_ && !reader_.row().starts_with('#')) {
    const bool one_more = reader_.fields().size() == header_.size() + 1 && !reader_.fields().back().empty();
    shift_ = one_more && has_row_names() ? 1 : 0;
  }
  return true;
}

std::string_view StemTable::field(const CsvReader& reader, const Column& column) const {
  const size_t index = column.index + shift_.value_or(0);
  return index < reader.fields().size() ? reader.fields()[index] : "";
}

std::string_view StemTable::text(const Column& column) const {
  const std::string_view value = field(reader_, column);
  return is_word_of(value, missing_marks) ? "" : value;
}

char StemTable::find_decimal_mark(std::string_view numeral) const {
  CsvReader ahead = reader_;
  do {
    for (const Column& column : numbers_) {
      if (const std::optional<char> mark = decimal_mark_of(field(ahead, column))) return *mark;
    }
  } while (ahead.next());
  const char usual = reader_.separator() == ';' ? ',' : '.';
  if (numeral.find(usual) != std::string_view::npos) return usual;
  reader_.fail(
      fmt::format(R"(the mark in {} could part decimals or thousands; give "decimal_mark" in the scene)", numeral));
}

std::optional<double> StemTable::number(const Column& column) {
  const std::string_view value = text(column);
  if (value.empty()) return std::nullopt;
  if (!decimal_mark_ && value.find_first_of(".,") != std::string_view::npos && is_numeral(value))
    decimal_mark_ = find_decimal_mark(value);
  if (const auto parsed = parse_numeral(value, decimal_mark_.value_or('.'))) return parsed;
  if (is_numeral(value)) {
    reader_.fail(fmt::format(R"({} is {}, but the file's decimal mark is "{}"; use one mark throughout)", column.name,
                             value, *decimal_mark_));
  }
  reader_.fail(fmt::format(R"({} is "{:.40}"; write a number, or NA where it is missing)", column.name, value));
}

bool StemTable::is_remark(const Column& x, bool starts_with_species) const {
  const std::span<const std::string_view> fields = reader_.fields();
  const std::string_view first = fields[0];
  const bool is_subtotal = first.size() > 6 && lower_case(first.substr(first.size() - 6)) == " total";
  // Under the species, a short word may be a code.
  if ((is_word_of(first, summary_words) && (!starts_with_species || first.size() > 4)) || is_subtotal ||
      reader_.row() == header_row_)
    return true;
  // A tree's tag may start with # too.
  if (first.starts_with('#')) return fields.size() != header_.size() || !is_numeral(field(reader_, x));
  if (first.empty() || std::isalpha(static_cast<unsigned char>(first[0])) == 0) return false;
  return std::ranges::all_of(fields.subspan(1), &std::string_view::empty);
}

void StemTable::check_width() const {
  const std::span<const std::string_view> fields = reader_.fields();
  // Two ditto or inch marks would make one value of the rows between them.
  if (const size_t end = reader_.row().find_first_of("\r\n"); end != std::string_view::npos) {
    std::string rest(reader_.row().substr(end));
    std::erase(rest, '"');
    for (CsvReader inner(rest, reader_.separator(), ""); inner.next();) {
      if (std::ranges::all_of(std::span(numbers_).first(2),
                              [&](const Column& axis) { return is_numeral(field(inner, axis)); }))
        reader_.fail("a quote opens here, and closes only after other rows of trees; remove it");
    }
  }
  const size_t width = header_.size() + shift_.value_or(0);
  // Only a separator can show which value is missing.
  const bool too_few = fields.size() < width && (reader_.separator() == CsvReader::blanks || shift_ == 1);
  const bool too_many = fields.size() > width && !std::ranges::all_of(fields.subspan(width), &std::string_view::empty);
  if (!too_few && !too_many) return;
  reader_.fail(fmt::format(
      "{} values under a header of {}; {}", fields.size(), width,
      too_few ? "write NA where one is missing"
              : "name every column, and quote any value that holds the separator, such as a decimal comma"));
}

}  // namespace forestlod
