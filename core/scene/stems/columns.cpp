#include "core/scene/stems/columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

using namespace std::string_view_literals;

constexpr size_t max_name_bytes = 200;
constexpr size_t max_pairs = 8;

struct Axes {
  std::string_view x;
  std::string_view y;
  bool in_degrees = false;
};

constexpr std::array<Axes, 9> usual_axes{{{"x", "y"},
                                          {"easting", "northing"},
                                          {"east", "north"},
                                          {"e", "n"},
                                          {"rechtswert", "hochwert"},
                                          {"longitude", "latitude", true},
                                          {"long", "lat", true},
                                          {"lon", "lat", true},
                                          {"lng", "lat", true}}};
/// What an axis is written together with, as in gx and xcoord.
constexpr std::array axis_companions{"g"sv,    "l"sv,     "p"sv,     "q"sv,          "utm"sv, "pos"sv,
                                     "loc"sv,  "plot"sv,  "point"sv, "coordinate"sv, "map"sv, "gps"sv,
                                     "tree"sv, "coord"sv, "local"sv, "global"sv};
constexpr std::array height_names{"height"sv, "h"sv,       "ht"sv,      "hgt"sv,    "totht"sv,   "hoehe"sv, "höhe"sv,
                                  "hÖhe"sv,   "h\xF6he"sv, "hauteur"sv, "altura"sv, "altezza"sv, "hoogte"sv};
constexpr std::array diameter_names{"dbh"sv,      "diameter"sv,    "diam"sv,    "dia"sv,         "d"sv,
                                    "bhd"sv,      "dap"sv,         "dhp"sv,     "durchmesser"sv, "diametre"sv,
                                    "diamètre"sv, "diam\xE8tre"sv, "diametro"sv};
constexpr std::array species_names{"species"sv,    "sp"sv,       "spp"sv,    "spec"sv,    "spcd"sv,    "taxon"sv,
                                   "mnemonic"sv,   "latin"sv,    "art"sv,    "baumart"sv, "essence"sv, "especie"sv,
                                   "scientific"sv, "binomial"sv, "common"sv, "spcode"sv};
constexpr std::array empty_words{"tree"sv, "total"sv, "stem"sv, "code"sv, "name"sv, "in"sv, "id"sv};

struct UnitWord {
  std::string_view word;
  Unit unit;
};

constexpr std::array<UnitWord, 10> unit_words{{{"metre", Unit::m},
                                               {"metres", Unit::m},
                                               {"meter", Unit::m},
                                               {"meters", Unit::m},
                                               {"feet", Unit::ft},
                                               {"inch", Unit::in},
                                               {"inches", Unit::in},
                                               {"deg", Unit::degrees},
                                               {"dd", Unit::degrees},
                                               {"°", Unit::degrees}}};

bool among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// In lower case. A word also ends before a capital that follows a small letter, and beside digits.
std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  unsigned char before = ' ';
  const auto in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter >= 128; };
  for (const char written : text) {
    const auto letter = static_cast<unsigned char>(written);
    const bool starts = !in_word(before) || (std::islower(before) != 0 && std::isupper(letter) != 0) ||
                        (std::isdigit(before) != 0) != (std::isdigit(letter) != 0);
    if (in_word(letter)) (starts ? words.emplace_back() : words.back()) += static_cast<char>(std::tolower(letter));
    before = letter;
  }
  return words;
}

/// `word` with the axis x made y, if it names that axis.
std::optional<std::string> partner_of(std::string_view word, const Axes& axes) {
  if (word.starts_with(axes.x)) {
    const std::string_view rest = word.substr(axes.x.size());
    if (rest.empty() || among(rest, axis_companions)) return std::string(axes.y).append(rest);
  }
  if (!word.ends_with(axes.x)) return std::nullopt;
  const std::string_view start = word.substr(0, word.size() - axes.x.size());
  return among(start, axis_companions) ? std::optional(std::string(start).append(axes.y)) : std::nullopt;
}

std::optional<int> year_in(std::span<const std::string> words) {
  for (const std::string& word : words) {
    int year = 0;
    std::from_chars(word.data(), word.data() + word.size(), year);
    if (year >= 1800 && year <= 2200) return year;
  }
  return std::nullopt;
}

std::vector<std::string> names_of(std::span<const Column> columns) {
  std::vector<std::string> names;
  for (const Column& column : columns) names.push_back(column.name);
  return names;
}

}  // namespace

std::optional<Unit> unit_in(std::string_view text) {
  const std::vector<std::string> words = words_of(text.substr(0, max_name_bytes));
  if (words.size() != 1) return std::nullopt;
  if (const auto* name = std::ranges::find(unit_names, words[0]); name != unit_names.end())
    return static_cast<Unit>(name - unit_names.begin());
  const auto* found = std::ranges::find(unit_words, words[0], &UnitWord::word);
  return found != unit_words.end() ? std::optional(found->unit) : std::nullopt;
}

Header::Name Header::read_name(std::string_view written) {
  Name name{std::string(written.substr(0, max_name_bytes))};
  name.words = words_of(name.written);
  // A unit may stand before a year, but "in" does not, and the m of 1.3 m says where a trunk was measured.
  for (size_t index = name.words.size(); index-- > 1 && !name.unit;) {
    const std::string& word = name.words[index];
    const bool is_breast_height = name.words[index - 1] == (word == "m" ? "3" : "130") ||
                                  name.words[index - 1] == "30" || name.words[index - 1] == "37";
    if (!unit_in(word) || (word == "in" && index + 1 < name.words.size())) continue;
    if (!is_breast_height) name.unit = unit_in(word);
    name.words.erase(name.words.begin() + static_cast<ptrdiff_t>(index));
  }
  // As in dbhcm.
  for (size_t unit = 0; name.words.size() == 1 && !name.unit && unit < unit_names.size(); ++unit) {
    const std::string_view word = name.words[0];
    const std::string_view start = word.substr(0, word.size() - std::min(word.size(), unit_names[unit].size()));
    if (start.size() < 2 || !word.ends_with(unit_names[unit]) || among(word, diameter_names) ||
        !(among(start, height_names) || among(start, diameter_names)))
      continue;
    name = {name.written, {std::string(start)}, static_cast<Unit>(unit)};
  }
  return name;
}

Header::Header(const CsvReader& reader) : place_(reader) {
  std::vector<std::string_view> fields(reader.fields().begin(), reader.fields().end());
  // NumPy and gnuplot write the header as a comment.
  if (fields[0].starts_with('#') && (fields[0].size() > 1 || reader.separator() == CsvReader::blanks)) {
    fields[0].remove_prefix(std::min(fields[0].find_first_not_of("# "), fields[0].size()));
    if (fields[0].empty()) fields.erase(fields.begin());
  }
  for (const std::string_view field : fields) names_.push_back(read_name(field));
}

std::string Header::listed() const {
  std::vector<std::string_view> all;
  for (const Name& name : std::span(names_).first(std::min<size_t>(size(), 40))) all.emplace_back(name.written);
  return fmt::to_string(fmt::join(all, ", "));
}

std::vector<Column> Header::called(std::string_view name) const {
  std::vector<Column> exact;
  std::vector<Column> alike;
  const Name wanted = read_name(name);
  for (size_t index = 0; index < size(); ++index) {
    const Name& own = names_[index];
    if (own.written == name) exact.push_back(column(index));
    const bool same_words = fmt::to_string(fmt::join(own.words, "")) == fmt::to_string(fmt::join(wanted.words, ""));
    if (same_words && (!wanted.unit || wanted.unit == own.unit)) alike.push_back(column(index));
  }
  return exact.empty() ? alike : exact;
}

Column Header::named(std::string_view name) const {
  const std::vector<Column> found = called(name);
  if (found.size() > 1)
    place_.fail(fmt::format(R"({} columns are called "{}"; rename the others)", found.size(), name));
  if (!found.empty()) return found[0];
  std::vector<std::string_view> known;
  for (const Name& own : std::span(names_).first(std::min<size_t>(size(), 100))) known.emplace_back(own.written);
  place_.fail(unknown_name("column", name, known));
}

std::vector<std::array<Column, 2>> Header::coordinate_pairs(const StemOptions& options) const {
  if (options.x) {
    const std::vector<Column> x = called(*options.x);
    const std::vector<Column> y = called(*options.y);
    if (x.empty() || y.empty()) return {};
    return {{x[0], y[0]}};
  }
  std::multimap<std::vector<std::string>, size_t> by_words;
  for (size_t index = 0; index < size(); ++index) by_words.emplace(names_[index].words, index);
  std::vector<std::array<Column, 2>> pairs;
  for (size_t x = 0; x < size(); ++x) {
    for (size_t word = 0; word < names_[x].words.size(); ++word) {
      for (const Axes& axes : usual_axes) {
        const std::optional<std::string> partner = partner_of(names_[x].words[word], axes);
        if (!partner) continue;
        std::vector<std::string> words = names_[x].words;
        words[word] = *partner;
        for (auto [y, end] = by_words.equal_range(words); y != end && pairs.size() < max_pairs; ++y) {
          std::array<Column, 2>& pair = pairs.emplace_back(std::array{column(x), column(y->second)});
          if (axes.in_degrees) pair[0].unit = pair[1].unit = Unit::degrees;
        }
      }
    }
  }
  return pairs;
}

std::array<Column, 2> Header::coordinates(const StemOptions& options) const {
  std::vector<std::array<Column, 2>> pairs = coordinate_pairs({});
  if (options.x) {
    std::array pair{named(*options.x), named(*options.y)};
    for (const std::array<Column, 2>& usual : pairs) {
      if (usual[0].index == pair[0].index && usual[1].index == pair[1].index) return usual;
    }
    return pair;
  }
  const auto prefer = [&](auto&& is_better) {
    if (std::ranges::any_of(pairs, is_better)) std::erase_if(pairs, std::not_fn(is_better));
  };
  prefer([&](const auto& pair) { return (pair[0].unit == Unit::degrees) == (options.position_unit == Unit::degrees); });
  // R calls its row numbers X, beside the user's x and y.
  if (pairs.size() == 2 && pairs[0][1].index == pairs[1][1].index) {
    const auto is_small = [](const Column& column) { return column.name == lower_case(column.name); };
    prefer([&](const auto& pair) { return is_small(pair[0]) == is_small(pair[1]); });
  }
  if (pairs.size() == 1) return pairs[0];
  if (pairs.empty()) {
    place_.fail(fmt::format(R"(no header names the coordinates; among {}, name them in the scene as )"
                            R"("columns": {{"x": ..., "y": ...}}, or add a header row such as x,y)",
                            listed()));
  }
  std::vector<std::string> choices;
  choices.reserve(pairs.size());
  for (const auto& [x, y] : pairs) choices.push_back(x.name + " and " + y.name);
  place_.fail(fmt::format(R"({} pairs of columns could be the coordinates ({}); choose in the scene, )"
                          R"(as in "columns": {{"x": "{}", "y": "{}"}})",
                          pairs.size(), fmt::join(choices, "; "), pairs.back()[0].name, pairs.back()[1].name));
}

std::vector<Column> Header::with_names(std::span<const std::string_view> usual) const {
  std::vector<Column> found;
  for (size_t index = 0; index < size(); ++index) {
    std::vector<std::string> words = names_[index].words;
    std::erase_if(words, [](const std::string& word) {
      return among(word, empty_words) || std::isdigit(static_cast<unsigned char>(word[0])) != 0;
    });
    if (among(fmt::to_string(fmt::join(words, "")), usual)) found.push_back(column(index));
  }
  return found;
}

std::vector<Column> Header::pick(std::string_view key, const std::optional<std::string>& given,
                                 std::span<const std::string_view> usual) const {
  if (given) return given->empty() ? std::vector<Column>() : std::vector{named(*given)};
  std::vector<Column> found = with_names(usual);
  const auto year = [&](const Column& column) { return year_in(names_[column.index].words); };
  std::ranges::stable_sort(found, std::greater(), year);
  const bool are_years = !found.empty() && year(found.back()) &&
                         std::ranges::adjacent_find(found, {}, year) == found.end() &&
                         std::ranges::adjacent_find(found, std::not_equal_to(), &Column::unit) == found.end();
  if (found.size() > 1 && !are_years) {
    place_.fail(fmt::format(R"({0} could each be the {1}; choose in the scene, as in "columns": {{"{1}": "{2}"}}, )"
                            "or give null for none",
                            fmt::join(names_of(found), ", "), key, found[0].name));
  }
  return found;
}

std::vector<Column> Header::heights(const StemOptions& options) const {
  return pick("height", options.height, height_names);
}

std::vector<Column> Header::diameters(const StemOptions& options) const {
  return pick("diameter", options.diameter, diameter_names);
}

std::vector<Column> Header::species(const StemOptions& options, bool needed) const {
  if (!needed && !options.species && with_names(species_names).size() > 1) return {};
  std::vector<Column> found = pick("species", options.species, species_names);
  found.resize(std::min<size_t>(found.size(), 1));
  return found;
}

}  // namespace forestlod
