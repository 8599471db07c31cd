#pragma once

#include "core/scene/stems/columns.hpp"

namespace forestlod {

/// The rows under a stem map's header, with numbers in the file's own notation.
class StemTable {
 public:
  /// Looks for the header, under any title rows and with any usual separator. The texts must outlive it.
  StemTable(std::string_view text, std::string_view source, const StemOptions& options);

  const Header& header() const { return header_; }
  const CsvReader& reader() const { return reader_; }

  bool next();
  /// The decimal mark is found from these, of which x and y come first.
  void set_numeric_columns(std::vector<Column> numbers) { numbers_ = std::move(numbers); }

  /// Empty where the value is missing, however that is written.
  std::string_view text(const Column& column) const;
  /// Throws InputError for text that is no number.
  std::optional<double> number(const Column& column);

  /// Whether the rows start with a name that has no header.
  bool is_shifted() const { return shift_ == 1; }
  /// Whether this row is a comment, a footnote, a total or the header again.
  bool is_remark(const Column& x, bool starts_with_species) const;
  /// Throws InputError unless this row's values line up with the header.
  void check_width() const;

 private:
  std::string_view field(const CsvReader& reader, const Column& column) const;
  bool has_row_names() const;
  char find_decimal_mark(std::string_view numeral) const;

  CsvReader reader_;
  Header header_;
  std::string_view header_row_;
  std::vector<Column> numbers_;
  std::optional<char> decimal_mark_;
  /// 1 where each row starts with R's row name, which has no header. Set by the first row.
  std::optional<size_t> shift_;
};

}  // namespace forestlod
