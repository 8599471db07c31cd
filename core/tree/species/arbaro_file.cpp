#include "core/tree/species/arbaro_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "core/base/error.hpp"
#include "core/base/files.hpp"

namespace forestlod {
namespace {

constexpr uintmax_t max_file_bytes = 1 << 20;

std::vector<std::string> known_names() {
  std::vector<std::string> names{
      "Shape",      "Levels",      "Scale",          "ScaleV",        "ZScale",         "ZScaleV",      "BaseSize",
      "Ratio",      "RatioPower",  "Flare",          "Lobes",         "LobeDepth",      "Smooth",       "Leaves",
      "LeafShape",  "LeafScale",   "LeafScaleX",     "LeafQuality",   "LeafStemLen",    "LeafBend",     "LeafDistrib",
      "PruneRatio", "PruneWidth",  "PruneWidthPeak", "PrunePowerLow", "PrunePowerHigh", "AttractionUp", "0Scale",
      "0ScaleV",    "0BaseSplits", "Species",        "Seed",          "WoodType"};
  for (const char level : {'0', '1', '2', '3'}) {
    for (const std::string name :
         {"DownAngle", "DownAngleV", "Rotate", "RotateV", "Branches", "BranchDist", "Length", "LengthV", "Taper",
          "SegSplits", "SplitAngle", "SplitAngleV", "CurveRes", "Curve", "CurveBack", "CurveV"}) {
      names.push_back(level + name);
    }
  }
  return names;
}

/// A number where the whole text is one, in forms that JSON lacks too: ".5", "+3".
Json number_or_text(const std::string& text) {
  std::istringstream stream(text);
  double number = 0;
  std::string rest;
  return stream >> number && !(stream >> rest) ? Json(number) : Json(text);
}

}  // namespace

ArbaroFile::ArbaroFile(const std::filesystem::path& file) : source_(file.string()) {
  if (std::filesystem::is_regular_file(file) && std::filesystem::file_size(file) > max_file_bytes) {
    throw InputError(source_ + ": larger than the limit of 1 MiB for an Arbaro species");
  }
  const std::string text = read_file(file);
  const auto line_at = [&](ptrdiff_t offset) {
    const auto end = text.begin() + std::clamp<ptrdiff_t>(offset, 0, std::ssize(text));
    return fmt::format("{}: line {}", source_, 1 + std::count(text.begin(), end, '\n'));
  };
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    throw InputError(fmt::format("{}: not valid XML: {}", line_at(parsed.offset), parsed.description()));
  }
  const pugi::xml_node species = document.child("arbaro").child("species");
  if (species.child("param").empty() || !species.next_sibling("species").empty()) {
    throw InputError(source_ + ": not an Arbaro species; expected one <species> of <param> elements in <arbaro>");
  }
  species_name_ = species.attribute("name").as_string();
  if (species_name_.empty()) species_name_ = file.stem().string();

  const std::vector<std::string> known = known_names();
  for (const pugi::xml_node param : species.children("param")) {
    const std::string line = line_at(param.offset_debug());
    const std::string name = param.attribute("name").as_string();
    if (name.empty() || param.attribute("value").empty())
      throw InputError(line + ": a <param> needs a name and a value");
    if (std::ranges::count(known, name) == 0) {
      const std::vector<std::string_view> choices(known.begin(), known.end());
      throw InputError(fmt::format("{}: {}", line, unknown_name("parameter", name, choices)));
    }
    const Json value = number_or_text(param.attribute("value").as_string());
    values_.insert_or_assign(name, JsonNode(value, fmt::format("{}: {}", line, name)));
  }
}

JsonNode ArbaroFile::value(const std::string& name, double fallback) const {
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : JsonNode(fallback, fmt::format("{}: {}", source_, name));
}

}  // namespace forestlod
