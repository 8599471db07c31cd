#include "core/tree/import/own_lods.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

struct LodName {
  /// What comes before and after the LOD, in lower case, without the word for a billboard.
  std::string before;
  std::string after;
  std::optional<int> number;

  std::string family() const { return before + after; }
};

bool is_separator(char letter) { return std::string_view("_-. ").find(letter) != std::string_view::npos; }

std::string without_billboard(std::string lower) {
  for (const std::string_view word : {"billboard", "impostor", "imposter"}) {
    const size_t at = lower.find(word);
    if (at == std::string::npos) continue;
    const size_t first = at > 0 && is_separator(lower[at - 1]) ? at - 1 : at;
    lower.erase(first, at + word.size() - first);
  }
  return lower;
}

LodName split(std::string_view name) {
  const std::string lower = lower_case(name);
  for (size_t at = lower.find("lod"); at != std::string::npos; at = lower.find("lod", at + 1)) {
    const bool starts_word = at == 0 || lower[at - 1] < 'a' || lower[at - 1] > 'z' || name[at] == 'L';
    const size_t digits = at + (at + 3 < lower.size() && is_separator(lower[at + 3]) && lower[at + 3] != '.' ? 4 : 3);
    uint8_t number = 0;
    const auto [end, error] = std::from_chars(lower.data() + digits, lower.data() + lower.size(), number);
    if (!starts_word || error != std::errc()) continue;
    return {without_billboard(lower.substr(0, at > 0 && is_separator(lower[at - 1]) ? at - 1 : at)),
            without_billboard(end), number};
  }
  return {without_billboard(lower)};
}

LodName name_of(const fs::path& file) { return split(file.stem().string()); }

/// The files of its format in its folder.
std::set<fs::path> neighbours_of(const fs::path& file) {
  std::error_code unreadable;
  std::set<fs::path> neighbours;
  for (const auto& entry : fs::directory_iterator(file.has_parent_path() ? file.parent_path() : ".", unreadable)) {
    if (lower_extension(entry) == lower_extension(file) && entry.is_regular_file(unreadable))
      neighbours.insert(file.parent_path() / entry.path().filename());
  }
  return neighbours;
}

/// A file's place in its family: its number, and whether it is a billboard.
using Rank = std::pair<int, bool>;
constexpr Rank plain_file{-1, false};
constexpr Rank plain_billboard{256, true};

Rank rank_of(const fs::path& file) {
  const bool is_billboard = names_billboard(file.stem().string());
  if (const std::optional<int> number = name_of(file).number) return {*number, is_billboard};
  return is_billboard ? plain_billboard : plain_file;
}

}  // namespace

std::optional<int> lod_number(std::string_view name) { return split(name).number; }

std::string lod_family(std::string_view name) { return split(name).family(); }

bool names_billboard(std::string_view name) { return without_billboard(lower_case(name)).size() < name.size(); }

std::vector<fs::path> lod_files(const fs::path& file) {
  if (std::error_code unreadable; !is_regular_file(file, unreadable)) return {file};
  std::map<Rank, fs::path> family{{rank_of(file), file}};
  for (const fs::path& neighbour : neighbours_of(file)) {
    if (name_of(neighbour).family() == name_of(file).family()) family.try_emplace(rank_of(neighbour), neighbour);
  }
  if (family.size() == family.count(plain_file) + family.count(plain_billboard)) return {file};
  if (family.contains({0, false})) {
    if (rank_of(file) == plain_file) return {file};
    family.erase(plain_file);
  }
  std::vector<fs::path> files;
  files.reserve(family.size());
  for (const auto& [rank, member] : family) files.push_back(member);
  return files;
}

std::vector<fs::path> stray_lod_files(const fs::path& file) {
  const LodName own = name_of(file);
  std::set<std::optional<int>> numbers{std::nullopt};
  for (const fs::path& member : lod_files(file)) numbers.insert(name_of(member).number);
  std::vector<fs::path> strays;
  std::ranges::copy_if(neighbours_of(file), std::back_inserter(strays), [&](const fs::path& neighbour) {
    const LodName name = name_of(neighbour);
    return name.before == own.before && name.after != own.after && !numbers.contains(name.number);
  });
  return strays;
}

}  // namespace forestlod
