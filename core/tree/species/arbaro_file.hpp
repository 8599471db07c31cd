#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/base/json.hpp"

namespace forestlod {

/// The parameters of an Arbaro file, by the paper's names.
class ArbaroFile {
 public:
  /// Throws InputError for anything but a species whose parameters are all known.
  explicit ArbaroFile(const std::filesystem::path& file);

  const std::string& species_name() const { return species_name_; }
  /// `fallback` if the file leaves it out. Its errors name the line and the parameter.
  JsonNode value(const std::string& name, double fallback) const;

 private:
  std::string source_;
  std::string species_name_;
  std::map<std::string, JsonNode> values_;
};

}  // namespace forestlod
