#pragma once

#include <string>
#include <vector>

#include "core/experiment/frame_result.hpp"
#include "core/experiment/statistics.hpp"

// A table, for the terminal, the page, a CSV file and LaTeX.

namespace forestlod {

/// Whether the true figure may be lower or higher than the one given.
enum class Bound { exact, at_most, at_least };

struct Cell {
  Cell(std::string words) : text(std::move(words)) {}
  Cell(std::string_view words) : text(words) {}
  Cell(const char* words) : text(words) {}

  /// As `short_number` gives it, or with fixed decimals.
  static Cell number(Reading value, std::optional<int> decimals = {});
  static Cell estimate(const std::optional<Estimate>& figure, Bound bound = Bound::exact);
  /// In place of a number.
  static Cell missing(std::string why);

  /// What a reader sees.
  std::string text;
  bool is_number = false;
  /// A CSV file has these three in columns of their own, and unrounded.
  Reading value;
  Reading margin;
  std::string note;
};

struct Table {
  /// Of its files.
  std::string name;
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> rows;
  std::vector<std::string> footnotes;

  bool holds_numbers(size_t column) const { return !rows.empty() && rows.front()[column].is_number; }
  /// Whether its words are sentences, which must wrap.
  bool holds_prose(size_t column) const;
};

/// Three significant digits, with k, M or G from 10,000. A whole number gets no decimals.
std::string short_number(double value);

/// In aligned columns.
std::string table_text(const Table& table);
std::string table_csv(const Table& table);
/// A `tabular` and its footnotes, which need the package booktabs.
std::string table_latex(const Table& table);

}  // namespace forestlod
