#include "core/experiment/report/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/csv.hpp"

namespace forestlod {
namespace {

bool any_in_column(const Table& table, size_t column, auto test) {
  return std::ranges::any_of(table.rows, [&](const std::vector<Cell>& row) { return test(row[column]); });
}

std::string latex_text(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        safe += "\\textbackslash{}";
        break;
      case '^':
        safe += "\\textasciicircum{}";
        break;
      case '~':
        safe += "\\textasciitilde{}";
        break;
      case '<':
        safe += "\\textless{}";
        break;
      case '>':
        safe += "\\textgreater{}";
        break;
      case '|':
        safe += "\\textbar{}";
        break;
      // After a row's end these would be read as its options.
      case '[':
        safe += "{[}";
        break;
      case '*':
        safe += "{*}";
        break;
      default:
        if (std::string_view("#$%&_{}").find(letter) != std::string_view::npos) safe += '\\';
        safe += letter >= 0 && letter < ' ' ? ' ' : letter;
    }
  }
  return safe;
}

std::string latex_cell(const Cell& cell) {
  if (!cell.value) return latex_text(cell.text);
  std::string text = cell.text;
  for (const auto& [plain, math] : {std::pair("+-", "$\\pm$ "), {"<=", "$\\leq$ "}, {">=", "$\\geq$ "}}) {
    if (const size_t at = text.find(plain); at != std::string::npos) text.replace(at, 2, math);
  }
  return text;
}

}  // namespace

Cell Cell::number(Reading value, std::optional<int> decimals) {
  Cell cell(!value ? "-" : decimals ? fmt::format("{:.{}f}", *value, *decimals) : short_number(*value));
  cell.is_number = true;
  cell.value = value;
  return cell;
}

Cell Cell::estimate(const std::optional<Estimate>& figure, Bound bound) {
  if (!figure) return number({});
  Cell cell = number(figure->value);
  cell.margin = figure->margin();
  if (cell.margin) cell.text += " +-" + short_number(*cell.margin);
  if (bound == Bound::exact) return cell;
  cell.text.insert(0, bound == Bound::at_most ? "<=" : ">=");
  cell.note = bound == Bound::at_most ? "at most" : "at least";
  return cell;
}

Cell Cell::missing(std::string why) {
  Cell cell = number({});
  cell.text = cell.note = std::move(why);
  return cell;
}

bool Table::holds_prose(size_t column) const {
  return any_in_column(*this, column, [](const Cell& cell) { return cell.text.size() > 60; });
}

std::string short_number(double value) {
  std::string_view unit;
  if (std::abs(value) >= 10'000) {
    for (const std::string_view next : {"k", "M", "G"}) {
      if (std::abs(value) < 999.5) break;
      value /= 1000;
      unit = next;
    }
  }
  const int decimals = unit.empty() && value == std::round(value)
                           ? 0
                           : std::clamp(2 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 4);
  return fmt::format("{:.{}f}{}", value, decimals, unit);
}

std::string table_text(const Table& table) {
  std::vector<std::vector<Cell>> rows{{table.header.begin(), table.header.end()}};
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  std::vector<size_t> widths(table.header.size());
  for (const auto& row : rows) {
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].text.size());
  }
  std::string text = table.title + "\n";
  for (const auto& row : rows) {
    if (table.rows.empty()) break;
    for (size_t column = 0; column < row.size(); ++column) {
      text += table.holds_numbers(column) ? fmt::format("  {:>{}}", row[column].text, widths[column])
                                          : fmt::format("  {:<{}}", row[column].text, widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += "\n";
  }
  for (const std::string& footnote : table.footnotes) text += "  " + footnote + "\n";
  return text;
}

std::string table_csv(const Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  const auto add_column = [&](size_t column, std::string_view suffix, auto field_of) {
    const char* comma = lines[0].empty() ? "" : ",";
    lines[0] += comma + csv_text(table.header[column] + std::string(suffix));
    for (size_t row = 0; row < table.rows.size(); ++row) lines[row + 1] += comma + field_of(table.rows[row][column]);
  };
  const auto digits = [](Reading value) { return value ? fmt::format("{}", *value) : ""; };
  for (size_t column = 0; column < table.header.size(); ++column) {
    add_column(column, "", [&](const Cell& cell) { return cell.is_number ? digits(cell.value) : csv_text(cell.text); });
    if (any_in_column(table, column, [](const Cell& cell) { return cell.margin.has_value(); }))
      add_column(column, "_margin", [&](const Cell& cell) { return digits(cell.margin); });
    if (any_in_column(table, column, [](const Cell& cell) { return !cell.note.empty(); }))
      add_column(column, "_note", [](const Cell& cell) { return csv_text(cell.note); });
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string table_latex(const Table& table) {
  std::string columns;
  for (size_t column = 0; column < table.header.size(); ++column)
    columns += table.holds_numbers(column) ? "r" : table.holds_prose(column) ? "p{4cm}" : "l";
  const auto line_of = [](const std::vector<Cell>& row) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), latex_cell);
    return fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  };
  std::string text = fmt::format("% {}\n\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n", latex_text(table.title),
                                 columns, line_of({table.header.begin(), table.header.end()}));
  for (const std::vector<Cell>& row : table.rows) text += line_of(row);
  text += "\\bottomrule\n\\end{tabular}\n";
  for (const std::string& footnote : table.footnotes)
    text += fmt::format("\\par{{\\footnotesize {}}}\n", latex_text(footnote));
  return text;
}

}  // namespace forestlod
