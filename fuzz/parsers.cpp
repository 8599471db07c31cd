// libFuzzer's entry to each parser of users' files. FORESTLOD_PARSER names one. Any end but InputError is a fault.

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/experiment/experiment.hpp"
#include "core/experiment/result_files.hpp"
#include "core/image/tga.hpp"
#include "core/scene/heightmap.hpp"
#include "core/scene/stems/stem_map.hpp"
#include "core/tree/import/gltf_outline.hpp"
#include "core/tree/import/text_checks.hpp"
#include "core/tree/species/arbaro.hpp"
#include "techniques/registry.hpp"

namespace forestlod {
namespace {

/// For the parsers that take a file.
std::filesystem::path saved(std::string_view name, std::string_view bytes) {
  const std::filesystem::path file = std::filesystem::temp_directory_path() / name;
  write_file(file, bytes);
  return file;
}

void fuzz_stem_map(std::string_view text) {
  const StemOptions named{.x = "gx", .y = "gy", .position_unit = Unit::degrees};
  for (const SurveyedTree& stem : parse_stem_map(text, "fuzz", text.starts_with("gx") ? named : StemOptions()).stems) {
    if (!std::isfinite(stem.position_m.x + stem.position_m.y) || !(stem.height_m <= tree_height_range_m.high))
      throw std::logic_error("a stem is out of range");
  }
}

void fuzz_grid(std::string_view text) {
  Heightmap map = parse_ascii_grid(text, "fuzz");
  fill_holes(map.altitudes_m);
  if (std::ranges::any_of(map.altitudes_m.pixels, [](float altitude) { return !std::isfinite(altitude); }))
    throw std::logic_error("a hole is left");
}

/// Experiments, scenes, species and paths.
void fuzz_json(std::string_view text) {
  static const Registry registry = built_in_techniques();
  const std::string file = saved("fuzz.json", text).string();
  if (text.find("\"scenes\"") != std::string_view::npos) {
    experiment_to_json(read_experiment(file, registry));
  } else if (text.find("\"keyframes\"") != std::string_view::npos) {
    path_to_json(read_path(JsonNode(file, "fuzz")));
  } else {
    scene_to_json(read_input(JsonNode(file, "fuzz")));
  }
}

void fuzz_arbaro(std::string_view text) { read_arbaro(saved("fuzz.xml", text)); }

/// summary.json, a form feed, then frames.csv.
void fuzz_results(std::string_view text) {
  const size_t split = std::min(text.find('\f'), text.size());
  saved("frames.csv", text.substr(std::min(split + 1, text.size())));
  read_results(saved("summary.json", text.substr(0, split)).parent_path());
}

/// What the importer reads of a glTF or a GLB itself.
void fuzz_gltf(std::string_view text) {
  const GltfFile file(text, "fuzz");
  read_gltf_outline(file);
}

/// What is checked of the text formats before assimp has them.
void fuzz_model_text(std::string_view text) {
  if (text.starts_with('<')) return check_collada(text, "fuzz");
  Notes notes;
  maps_in_mtl(with_opacity_as_map_d(text), materials_in_mtl(text));
  check_obj(text, "fuzz", notes);
}

void fuzz_tga(std::string_view bytes) {
  const std::optional<glm::ivec2> size = tga_size(bytes);
  // `decode_image` bounds the size, and a large one only slows the search.
  if (!size || int64_t{size->x} * size->y > 1 << 20) return;
  Image8 image(size->x, size->y);
  decode_tga(bytes, "fuzz", image);
}

struct Parser {
  std::string_view name;
  void (*read)(std::string_view text);
};

constexpr std::array<Parser, 8> parsers{{{"stem_map", fuzz_stem_map},
                                         {"grid", fuzz_grid},
                                         {"json", fuzz_json},
                                         {"arbaro", fuzz_arbaro},
                                         {"results", fuzz_results},
                                         {"gltf", fuzz_gltf},
                                         {"model_text", fuzz_model_text},
                                         {"tga", fuzz_tga}}};

const Parser& chosen_parser() {
  const char* name = std::getenv("FORESTLOD_PARSER");
  const auto* parser = std::ranges::find(parsers, name != nullptr ? name : "", &Parser::name);
  if (parser == parsers.end()) throw std::invalid_argument("FORESTLOD_PARSER names no parser");
  return *parser;
}

}  // namespace
}  // namespace forestlod

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const forestlod::Parser& parser = forestlod::chosen_parser();
  try {
    parser.read({reinterpret_cast<const char*>(bytes), size});
  } catch (const forestlod::InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
