#include "core/base/numerals.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace forestlod {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view minus_sign = "\u2212";
constexpr std::array<std::string_view, 7> group_marks{",", ".", " ", "'", "\u00A0", "\u202F", "\u2019"};

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view run = text.substr(0, text.find_first_not_of(digits));
  text.remove_prefix(run.size());
  return run;
}

}  // namespace

std::optional<double> parse_numeral(std::string_view text, char decimal) {
  if (decimal == '.') {
    if (const auto value = parse_plain(text)) return value;
  }
  std::string plain = text.starts_with('-') || text.starts_with(minus_sign) ? "-" : "";
  if (!plain.empty() || text.starts_with('+')) text.remove_prefix(text.starts_with(minus_sign) ? minus_sign.size() : 1);
  const std::string_view first = take_digits(text);
  plain += first;
  const auto* mark = std::ranges::find_if(group_marks, [&](auto m) { return m[0] != decimal && text.starts_with(m); });
  if (mark != group_marks.end() && (first.empty() || first.size() > 3 || first[0] == '0')) return std::nullopt;
  while (mark != group_marks.end() && text.starts_with(*mark)) {
    text.remove_prefix(mark->size());
    const std::string_view group = take_digits(text);
    if (group.size() != 3) return std::nullopt;
    plain += group;
  }
  if (text.starts_with(decimal)) return parse_plain(plain.append(".").append(text.substr(1)));
  return text.empty() || text[0] == 'e' || text[0] == 'E' ? parse_plain(plain.append(text)) : std::nullopt;
}

std::optional<char> decimal_mark_of(std::string_view text) {
  const bool with_point = parse_numeral(text, '.').has_value();
  if (with_point == parse_numeral(text, ',').has_value()) return std::nullopt;
  return with_point ? '.' : ',';
}

}  // namespace forestlod
