#pragma once

#include <span>

#include "core/base/csv.hpp"
#include "core/scene/stems/options.hpp"

namespace forestlod {

struct Column {
  size_t index = 0;
  std::string name;
  /// If its name gives one.
  std::optional<Unit> unit;
};

/// A stem map's header, and what its names mean.
class Header {
 public:
  /// From the row that `reader` is on. Errors name that row.
  explicit Header(const CsvReader& reader);

  size_t size() const { return names_.size(); }
  /// The first names, for a message.
  std::string listed() const;

  /// Each pair that could be x and y: the one that `options` names, or else all that have usual names.
  std::vector<std::array<Column, 2>> coordinate_pairs(const StemOptions& options) const;
  /// The only such pair. One in metres is preferred to longitude and latitude.
  std::array<Column, 2> coordinates(const StemOptions& options) const;

  /// At most one, unless they are of several years: then the latest comes first.
  std::vector<Column> heights(const StemOptions& options) const;
  std::vector<Column> diameters(const StemOptions& options) const;
  /// At most one. Where several might be it, none unless it is `needed`.
  std::vector<Column> species(const StemOptions& options, bool needed) const;

 private:
  /// "Tree DBH 2018 (mm)" has the words tree, dbh and 2018, and a unit.
  struct Name {
    std::string written;
    std::vector<std::string> words;
    std::optional<Unit> unit;
  };

  static Name read_name(std::string_view written);
  Column column(size_t index) const { return {index, names_[index].written, names_[index].unit}; }
  std::vector<Column> called(std::string_view name) const;
  Column named(std::string_view name) const;
  std::vector<Column> with_names(std::span<const std::string_view> usual) const;
  std::vector<Column> pick(std::string_view key, const std::optional<std::string>& given,
                           std::span<const std::string_view> usual) const;

  CsvReader place_;
  std::vector<Name> names_;
};

/// "cm", "(Metres)" or "[ft]".
std::optional<Unit> unit_in(std::string_view text);

}  // namespace forestlod
