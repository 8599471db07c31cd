#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Separated values, quoted as in RFC 4180.

namespace forestlod {

/// Quoted, and marked as text where a spreadsheet would take it for a formula.
std::string csv_text(std::string_view text);

/// Reads a row at a time. A quote opens only at the start of a field, so a note may hold an inch mark.
class CsvReader {
 public:
  /// As a separator, any run of spaces and tabs.
  static constexpr char blanks = ' ';
  static constexpr size_t max_columns = 16'384;

  /// Both texts must outlive it. `source` names the text in errors.
  CsvReader(std::string_view text, char separator, std::string_view source);

  /// Moves to the next row that is not empty, if there is one.
  bool next();
  /// Without the blanks around them. They last until `next`.
  std::span<const std::string_view> fields() const { return fields_; }
  /// The row as it was written.
  std::string_view row() const { return row_; }
  size_t line() const { return line_; }
  char separator() const { return separator_; }

  /// Throws InputError, naming the row's line.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void read_row();
  std::string_view read_quoted();
  std::string_view read_plain();
  void skip_padding();
  bool at_field_end() const;

  std::string_view text_;
  std::string_view source_;
  char separator_;
  size_t at_ = 0;
  size_t line_ = 0;
  size_t next_line_ = 1;
  std::string_view row_;
  std::vector<std::string_view> fields_;
  /// The fields that are not a plain part of the text. Shared, so that a copy's fields stay valid.
  std::vector<std::shared_ptr<const std::string>> unquoted_;
};

/// All the rows of comma-separated text.
std::vector<std::vector<std::string>> read_csv(std::string_view text, std::string_view source);

}  // namespace forestlod
