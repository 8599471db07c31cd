#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace forestlod {

using Json = nlohmann::ordered_json;

/// Both ends are allowed.
struct Range {
  double low = 0;
  double high = 0;
};

/// A value in a user's JSON that knows where it stands. Each reader throws InputError with the file and the place.
class JsonNode {
 public:
  /// Comments are allowed; a key given twice is not. `source` names the text in errors.
  static JsonNode parse(std::string_view text, std::string source);
  static JsonNode read(const std::filesystem::path& file);
  /// A value typed on the command line: JSON where it parses, else a string.
  static JsonNode from_argument(std::string_view text, std::string source);
  JsonNode(Json value, std::string source);

  /// Throws `file: place: problem`.
  [[noreturn]] void fail(std::string_view problem) const;

  bool is_object() const;
  bool is_array() const;
  bool is_string() const;

  /// Requires an object with no key but these.
  void allow_keys(std::span<const std::string_view> known) const;
  void allow_keys(std::initializer_list<std::string_view> known) const;
  std::vector<std::string> keys() const;
  std::optional<JsonNode> find(std::string_view key) const;
  JsonNode at(std::string_view key) const;
  /// Requires a list of `min_count` to `max_count` values.
  std::vector<JsonNode> items(size_t min_count, size_t max_count) const;

  bool boolean() const;
  double number(Range range) const;
  int integer(Range range) const;
  std::string string() const;
  /// The index of this string among `names`, in any letter case. `kind` is what errors call it.
  size_t choice(std::string_view kind, std::span<const std::string_view> names) const;
  /// A path to an existing file, relative to the folder of the file that was read.
  std::filesystem::path existing_file() const;

  const Json& json() const { return *value_; }
  /// `file: place`, for messages.
  std::string where() const;

 private:
  JsonNode child(const Json& value, std::string place) const;
  void require_object() const;
  [[noreturn]] void fail_expected(std::string_view expected) const;

  std::shared_ptr<const Json> value_;
  std::string source_;
  std::string place_;
  std::filesystem::path folder_;
};

/// Indented, with bytes that are not UTF-8 replaced, since file names may hold them.
std::string json_text(const Json& value);

}  // namespace forestlod
