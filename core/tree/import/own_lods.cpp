#include "core/tree/import/own_lods.hpp"

#include <charconv>
#include <map>
#include <set>

#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

struct LodName {
  /// In lower case, without the LOD.
  std::string family;
  std::optional<int> number;
};

bool is_separator(char letter) { return std::string_view("_-. ").find(letter) != std::string_view::npos; }

LodName split(std::string_view name) {
  const std::string lower = lower_case(name);
  for (size_t at = lower.find("lod"); at != std::string::npos; at = lower.find("lod", at + 1)) {
    const bool starts_word = at == 0 || lower[at - 1] < 'a' || lower[at - 1] > 'z' || name[at] == 'L';
    const size_t digits = at + (at + 3 < lower.size() && is_separator(lower[at + 3]) && lower[at + 3] != '.' ? 4 : 3);
    uint8_t number = 0;
    const auto [end, error] = std::from_chars(lower.data() + digits, lower.data() + lower.size(), number);
    if (!starts_word || error != std::errc()) continue;
    return {lower.substr(0, at > 0 && is_separator(lower[at - 1]) ? at - 1 : at) + end, number};
  }
  return {lower};
}

}  // namespace

std::optional<int> lod_number(std::string_view name) { return split(name).number; }

std::vector<fs::path> lod_files(const fs::path& file) {
  constexpr int unnumbered = -1;
  const LodName own = split(file.stem().string());
  std::error_code unreadable;
  if (!is_regular_file(file, unreadable)) return {file};
  std::set<fs::path> neighbours;
  for (const auto& entry : fs::directory_iterator(file.has_parent_path() ? file.parent_path() : ".", unreadable)) {
    if (lower_extension(entry) == lower_extension(file) && entry.is_regular_file(unreadable))
      neighbours.insert(entry.path().filename());
  }
  std::map<int, fs::path> family{{own.number.value_or(unnumbered), file}};
  for (const fs::path& neighbour : neighbours) {
    const LodName name = split(neighbour.stem().string());
    if (name.family == own.family) family.try_emplace(name.number.value_or(unnumbered), file.parent_path() / neighbour);
  }
  if (family.contains(0)) {
    if (!own.number) return {file};
    family.erase(unnumbered);
  }
  std::vector<fs::path> files;
  files.reserve(family.size());
  for (const auto& [number, member] : family) files.push_back(member);
  return files;
}

}  // namespace forestlod
