#include "core/base/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "core/base/error.hpp"
#include "core/base/limited_file.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

constexpr int max_nesting = 32;
constexpr uintmax_t max_file_bytes = 64 << 20;

std::string brief(const Json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return fmt::format("a list of {}", value.size());
  return json_text(value).substr(0, 60);
}

}  // namespace

std::string json_text(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace); }

JsonNode::JsonNode(Json value, std::string source)
    : value_(std::make_shared<const Json>(std::move(value))), source_(std::move(source)) {}

JsonNode JsonNode::parse(std::string_view text, std::string source) {
  std::vector<std::set<std::string>> open_objects;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > max_nesting) throw InputError(fmt::format("{}: nested more than {} deep", source, max_nesting));
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event == Json::parse_event_t::key && !open_objects.back().insert(parsed.get<std::string>()).second) {
      throw InputError(fmt::format("{}: the key {} is given twice in one object; keep one", source, brief(parsed)));
    }
    return event == Json::parse_event_t::key || event == Json::parse_event_t::object_start ||
           event == Json::parse_event_t::array_start;
  };
  try {
    // The check keeps no value: with a callback, the library searches the whole list after each object in it.
    std::ignore = Json::parse(text, check, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    return {Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true), std::move(source)};
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(fmt::format("{}: not valid UTF-8 JSON: {}", source, message.substr(message.find(']') + 2, 300)));
  }
}

JsonNode JsonNode::read(const std::filesystem::path& file) {
  JsonNode root = parse(read_file_within(file, max_file_bytes, "JSON"), file.string());
  root.folder_ = file.parent_path();
  return root;
}

JsonNode JsonNode::from_argument(std::string_view text, std::string source) {
  if (Json::accept(text)) return parse(text, std::move(source));
  return {Json(text), std::move(source)};
}

std::string JsonNode::where() const { return place_.empty() ? source_ : fmt::format("{}: {}", source_, place_); }

void JsonNode::fail(std::string_view problem) const { throw InputError(fmt::format("{}: {}", where(), problem)); }

void JsonNode::fail_expected(std::string_view expected) const {
  fail(fmt::format("expected {}, found {}", expected, brief(*value_)));
}

JsonNode JsonNode::child(const Json& value, std::string place) const {
  JsonNode node = *this;
  node.value_ = std::shared_ptr<const Json>(value_, &value);
  node.place_ = std::move(place);
  return node;
}

bool JsonNode::is_object() const { return value_->is_object(); }
bool JsonNode::is_array() const { return value_->is_array(); }
bool JsonNode::is_string() const { return value_->is_string(); }

void JsonNode::require_object() const {
  if (!is_object()) fail_expected("an object in { }");
}

std::vector<std::string> JsonNode::keys() const {
  require_object();
  std::vector<std::string> names;
  for (const auto& item : value_->items()) names.push_back(item.key());
  return names;
}

void JsonNode::allow_keys(std::span<const std::string_view> known) const {
  for (const std::string& key : keys()) {
    // Editors read "$schema" to find a file's schema.
    if (key != "$schema" && std::ranges::find(known, key) == known.end()) fail(unknown_name("key", key, known));
  }
}

void JsonNode::allow_keys(std::initializer_list<std::string_view> known) const { allow_keys(std::span(known)); }

std::optional<JsonNode> JsonNode::find(std::string_view key) const {
  require_object();
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return child(*found, fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key));
}

JsonNode JsonNode::at(std::string_view key) const {
  if (auto node = find(key)) return *std::move(node);
  fail(fmt::format("the key \"{}\" is needed", key));
}

std::vector<JsonNode> JsonNode::items(size_t min_count, size_t max_count) const {
  if (!is_array() || value_->size() < min_count || value_->size() > max_count) {
    fail_expected(min_count == max_count ? fmt::format("a list of {} values", min_count)
                                         : fmt::format("a list of {} to {} values", min_count, max_count));
  }
  std::vector<JsonNode> nodes;
  for (const Json& item : *value_) nodes.push_back(child(item, fmt::format("{}[{}]", place_, nodes.size())));
  return nodes;
}

bool JsonNode::boolean() const {
  if (!value_->is_boolean()) fail_expected("true or false");
  return value_->get<bool>();
}

double JsonNode::number(Range range) const {
  const double value = value_->is_number() ? value_->get<double>() : std::nan("");
  if (!(value >= range.low && value <= range.high)) {
    fail_expected(fmt::format("a number from {} to {}", range.low, range.high));
  }
  return value;
}

int JsonNode::integer(Range range) const {
  const double value = value_->is_number() ? value_->get<double>() : std::nan("");
  if (!(value >= range.low && value <= range.high) || value != std::floor(value)) {
    fail_expected(fmt::format("a whole number from {} to {}", range.low, range.high));
  }
  return static_cast<int>(value);
}

std::string JsonNode::string() const {
  if (!is_string()) fail_expected("a string");
  return value_->get<std::string>();
}

size_t JsonNode::choice(std::string_view kind, std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, lower_case(string()));
  if (found == names.end()) fail(unknown_name(kind, string(), names));
  return static_cast<size_t>(found - names.begin());
}

std::filesystem::path JsonNode::existing_file() const {
  std::string name = string();
  std::ranges::replace(name, '\\', '/');
  std::filesystem::path path = folder_ / name;
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) {
    fail(
        fmt::format("there is no file {}{}", path.string(), place_.empty() ? "" : "; paths are relative to this file"));
  }
  return path;
}

}  // namespace forestlod
