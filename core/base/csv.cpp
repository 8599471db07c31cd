#include "core/base/csv.hpp"

namespace forestlod {

std::string csv_text(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

std::vector<std::vector<std::string>> read_csv(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::vector<std::string>> rows{{""}};
  bool quoted = false;
  for (char previous = 0; const char letter : text) {
    if (letter == '"') {
      if (!quoted && previous == '"') rows.back().back() += letter;
      quoted = !quoted;
    } else if (!quoted && letter == ',') {
      rows.back().emplace_back();
    } else if (!quoted && (letter == '\n' || letter == '\r')) {
      rows.emplace_back(1);
    } else {
      rows.back().back() += letter;
    }
    previous = letter;
  }
  std::erase_if(rows, [](const auto& row) { return row == std::vector<std::string>(row.size()); });
  return rows;
}

}  // namespace forestlod
