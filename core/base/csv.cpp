#include "core/base/csv.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"

namespace forestlod {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }

}  // namespace

std::string csv_text(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

CsvReader::CsvReader(std::string_view text, char separator, std::string_view source)
    : text_(text), source_(source), separator_(separator), at_(text.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

void CsvReader::fail(std::string_view problem) const {
  throw InputError(fmt::format("{}: line {}: {}", source_, line_, problem));
}

bool CsvReader::next() {
  while (at_ < text_.size()) {
    read_row();
    if (!std::ranges::all_of(fields_, &std::string_view::empty)) return true;
  }
  return false;
}

void CsvReader::read_row() {
  fields_.clear();
  unquoted_.clear();
  line_ = next_line_++;
  const size_t start = at_;
  for (;; ++at_) {
    if (fields_.size() == max_columns) fail(fmt::format("over the limit of {} columns", max_columns));
    skip_padding();
    fields_.push_back(at_ < text_.size() && text_[at_] == '"' ? read_quoted() : read_plain());
    if (at_ == text_.size() || ends_line(text_[at_])) break;
  }
  row_ = text_.substr(start, at_ - start);
  if (separator_ == blanks && is_blank(row_.empty() ? '\0' : row_.back())) fields_.pop_back();
  at_ += text_.substr(at_).starts_with("\r\n") ? 2U : 1U;
}

void CsvReader::skip_padding() {
  while (at_ < text_.size() && is_blank(text_[at_]) && (separator_ == blanks || text_[at_] != separator_)) ++at_;
}

bool CsvReader::at_field_end() const {
  if (at_ == text_.size()) return true;
  const char letter = text_[at_];
  return letter == separator_ || ends_line(letter) || (separator_ == blanks && letter == '\t');
}

std::string_view CsvReader::read_plain() {
  const size_t start = at_;
  while (!at_field_end()) ++at_;
  size_t end = at_;
  while (end > start && is_blank(text_[end - 1])) --end;
  return {text_.data() + start, end - start};
}

std::string_view CsvReader::read_quoted() {
  const size_t start = at_ + 1;
  size_t end = text_.find('"', start);
  bool doubled = false;
  for (; end < text_.size() - 1 && text_[end + 1] == '"'; doubled = true) end = text_.find('"', end + 2);
  const std::string_view inside = text_.substr(start, end - start);
  at_ = std::min(end, text_.size() - 1) + 1;
  const std::string_view after = read_plain();
  const bool spans_lines = std::ranges::any_of(inside, ends_line);
  // Otherwise a stray quote would swallow the rows up to the next one.
  if (end == std::string_view::npos || (spans_lines && !after.empty())) fail("a quote opens and is not closed");
  if (spans_lines) next_line_ += static_cast<size_t>(std::ranges::count(inside, '\n'));
  if (!doubled && after.empty()) return inside;
  std::string field;
  for (size_t index = 0; index < inside.size(); index += inside[index] == '"' ? 2U : 1U) field += inside[index];
  return *unquoted_.emplace_back(std::make_shared<const std::string>(field.append(after)));
}

std::vector<std::vector<std::string>> read_csv(std::string_view text, std::string_view source) {
  std::vector<std::vector<std::string>> rows;
  for (CsvReader reader(text, ',', source); reader.next();) {
    rows.emplace_back(reader.fields().begin(), reader.fields().end());
  }
  return rows;
}

}  // namespace forestlod
