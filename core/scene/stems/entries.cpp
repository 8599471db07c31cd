#include "core/scene/stems/entries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/scene/stems/stem_map.hpp"

namespace forestlod {
namespace {

struct Genus {
  std::string_view latin;
  std::string_view preset;
};

constexpr std::array<Genus, 11> genera{{{"fraxinus", "ash"},
                                        {"populus", "aspen"},
                                        {"betula", "birch"},
                                        {"corylus", "bush"},
                                        {"abies", "fir"},
                                        {"acer", "maple"},
                                        {"quercus", "oak"},
                                        {"cocos", "palm"},
                                        {"pinus", "pine"},
                                        {"picea", "spruce"},
                                        {"salix", "willow"}}};

/// By the first word of a Latin name, or the last of an English one.
std::optional<std::string_view> preset_named(std::string_view name) {
  const std::string_view first = name.substr(0, name.find_first_of(" _."));
  const std::string_view last = name.substr(name.find_last_of(" _-") + 1);
  for (const Genus& genus : genera) {
    if (first == genus.latin || last == genus.preset) return genus.preset;
  }
  return std::nullopt;
}

std::string listed(std::span<const std::string> codes) {
  constexpr size_t most = 30;
  std::vector<std::string> quoted;
  for (const std::string& code : codes.first(std::min(codes.size(), most)))
    quoted.push_back(fmt::format(R"("{:.40}")", code));
  return fmt::format("{}{}", fmt::join(quoted, ", "), codes.size() > most ? " and more" : "");
}

/// The entries that name one file.
class Dealer {
 public:
  Dealer(const std::filesystem::path& file, std::vector<StemEntry> entries)
      : file_(file), entries_(std::move(entries)) {
    for (const StemEntry& entry : entries_) read_stem_options(entry.node, options_);
    for (const std::string& code : options_.skip_codes.value_or(std::vector<std::string>())) takers_[code] = nullptr;
    for (const StemEntry& entry : entries_) claim_codes(entry);
    map_ = read_stem_map(file, options_, takers_.empty() ? SpeciesColumn::optional : SpeciesColumn::needed);
    if (!takers_.empty() && map_.codes.empty()) {
      fail(R"(has no species column for the codes; name it as "columns": {"species": ...})");
    }
  }

  const StemMap& map() const { return map_; }

  void deal() {
    const std::vector<Planting*> by_code = match_codes();
    size_t skipped = 0;
    for (const SurveyedTree& stem : map_.stems) {
      Planting* planting = by_code[stem.code];
      skipped += planting == nullptr ? 1 : 0;
      if (planting == nullptr) continue;
      Position& position = planting->positions.emplace_back(stem.position_m.x, -stem.position_m.y);
      if (stem.height_m > 0) position.own.height_m = stem.height_m;
    }
    if (skipped > 0) map_.notes.push_back(fmt::format(R"(left out {} trees for "skip_codes")", skipped));
    for (const StemEntry& entry : entries_) {
      if (entry.planting->positions.empty()) {
        entry.node.fail(fmt::format("it gets no row of {}, whose codes are {}; correct it or remove it",
                                    file_.filename().string(), listed(map_.codes)));
      }
      entry.planting->stem_map->options = options_;
    }
  }

  [[noreturn]] void fail(std::string_view problem) const {
    entries_[0].node.at("positions").fail(fmt::format("{} {}", file_.filename().string(), problem));
  }

 private:
  void claim_codes(const StemEntry& entry) {
    const std::vector<std::string>& codes = entry.planting->stem_map->codes;
    if (codes.empty() && rest_ != nullptr)
      entry.node.fail(R"(an earlier entry takes all the other rows of this file; give this one its "codes")");
    if (codes.empty()) rest_ = entry.planting;
    for (const std::string& code : codes) {
      if (takers_.try_emplace(code, entry.planting).first->second != entry.planting)
        entry.node.at("codes").fail(fmt::format(R"("{}" is another entry's too, or skipped; list it once)", code));
    }
  }

  std::vector<Planting*> match_codes() {
    if (map_.codes.empty()) return {rest_};
    std::vector<Planting*> by_code;
    std::vector<std::string> others;
    for (const std::string& code : map_.codes) {
      const auto taker = takers_.extract(code);
      by_code.push_back(taker ? taker.mapped() : rest_);
      if (!taker) others.push_back(code);
    }
    if (rest_ == nullptr && !others.empty()) {
      fail(fmt::format(R"(has codes that no entry takes: {}; add them to "codes" or "skip_codes", or add an entry )"
                       R"(with no "codes", which takes the rest)",
                       listed(others)));
    }
    if (map_.codes.size() > 1 && !others.empty())
      map_.notes.push_back(fmt::format(R"(the entry with no "codes" plants {})", listed(others)));
    std::vector<std::string> absent;
    absent.reserve(takers_.size());
    for (const auto& [code, planting] : takers_) absent.push_back(code);
    if (!absent.empty()) map_.notes.push_back(fmt::format("no row has the codes {}", listed(absent)));
    return by_code;
  }

  std::filesystem::path file_;
  std::vector<StemEntry> entries_;
  StemOptions options_;
  /// Null for a code that is skipped.
  std::map<std::string, Planting*> takers_;
  Planting* rest_ = nullptr;
  StemMap map_;
};

}  // namespace

std::vector<std::string> deal_stems(std::span<const StemEntry> entries, bool has_grid) {
  std::map<std::filesystem::path, std::vector<StemEntry>> by_file;
  for (const StemEntry& entry : entries) by_file[canonical(entry.planting->stem_map->file)].push_back(entry);
  std::vector<std::string> notes;
  size_t trees = 0;
  for (const auto& [identity, sharing] : by_file) {
    const std::filesystem::path file = sharing[0].planting->stem_map->file;
    Dealer dealer(file, sharing);
    if (dealer.map().projected && (has_grid || by_file.size() > 1)) {
      dealer.fail(
          "is in degrees, and would not line up with the scene's other files; project all to one system in metres");
    }
    trees += dealer.map().stems.size();
    if (static_cast<double>(trees) > tree_count_range.high)
      dealer.fail(fmt::format("brings the scene over the limit of {} trees", tree_count_range.high));
    dealer.deal();
    for (const std::string& note : dealer.map().notes) notes.push_back(file.filename().string() + ": " + note);
  }
  return notes;
}

Json entries_for_stem_map(const std::filesystem::path& file) {
  const StemMap map = read_stem_map(file, {}, SpeciesColumn::needed);
  std::map<std::string_view, std::vector<std::string>> by_preset;
  std::vector<std::string> unknown;
  for (const std::string& code : map.codes) {
    const std::optional<std::string_view> preset = preset_named(code);
    (preset ? by_preset[*preset] : unknown).push_back(code);
  }
  if (map.codes.empty() || !unknown.empty()) {
    throw InputError(fmt::format(
        R"({}: {}; name the trees in a scene file, such as {{"trees": [{{"species": "pine", "positions": {}}}]}}, )"
        R"(with an entry and its "codes" for each kind)",
        file.string(), unknown.empty() ? "it has no species column" : "no preset is known for " + listed(unknown),
        json_text(file.filename().string())));
  }
  Json entries;
  for (const auto& [preset, codes] : by_preset) {
    entries.push_back({{"species", preset}, {"positions", file.string()}, {"codes", codes}});
  }
  return entries;
}

}  // namespace forestlod
