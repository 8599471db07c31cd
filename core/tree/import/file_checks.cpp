#include "core/tree/import/file_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/json.hpp"

namespace forestlod {
namespace {

/// Removes the next word from `text`. Empty at the end.
std::string_view take_word(std::string_view& text) {
  const auto blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
  const auto* start = std::find_if_not(text.begin(), text.end(), blank);
  const auto* end = std::find_if(start, text.end(), blank);
  text = {end, text.end()};
  return {start, end};
}

/// Marks the vertices that an OBJ element names. Negative numbers count back from the latest of `declared`.
void mark_used(std::string_view corners, int64_t declared, std::vector<bool>& used) {
  for (std::string_view word = take_word(corners); !word.empty(); word = take_word(corners)) {
    int64_t number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number);
    const auto index = static_cast<size_t>(number < 0 ? declared + number : number - 1);
    if (index < used.size()) used[index] = true;
  }
}

bool is_whole_face(std::string_view corners) {
  const auto slashes = std::ranges::count(take_word(corners), '/');
  int count = 1;
  for (std::string_view word = take_word(corners); !word.empty(); word = take_word(corners), ++count) {
    if (std::ranges::count(word, '/') != slashes || word.ends_with('/')) return false;
  }
  return count >= 3;
}

/// assimp itself reports a material file that is missing.
void check_mtl(const std::filesystem::path& file, Notes& notes) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(file, unreadable)) return;
  const std::string text = read_file(file);
  if (text.find(" -s ") == std::string::npos && text.find(" -o ") == std::string::npos) return;
  notes.push_back(fmt::format("the texture options -s and -o in {} are not applied", file.filename().string()));
}

/// An OBJ has no end mark, but one that is cut off stops in mid-line or mid-list, with vertices that nothing uses.
void check_obj(const std::filesystem::path& file, std::string_view text, Notes& notes) {
  constexpr size_t shortest_vertex_line = 7;
  std::vector<bool> used(text.size() / shortest_vertex_line);
  int64_t vertices = 0;
  size_t lines = 0;
  bool ends_in_vertices = false;
  bool ends_in_mid_line = false;
  bool ends_in_mid_face = false;
  for (; !text.empty(); ++lines) {
    const size_t length = std::min(text.find('\n'), text.size());
    std::string_view rest = text.substr(0, length);
    ends_in_mid_line = length == text.size();
    text.remove_prefix(std::min(length + 1, text.size()));
    const std::string_view keyword = take_word(rest);
    if (keyword == "v") {
      ++vertices;
      ends_in_vertices = true;
    } else if (keyword == "f" || keyword == "l" || keyword == "p") {
      mark_used(rest, vertices, used);
      ends_in_vertices = false;
      ends_in_mid_face = ends_in_mid_line && keyword == "f" && !is_whole_face(rest);
    } else if (keyword == "mtllib") {
      check_mtl(file.parent_path() / take_word(rest), notes);
    }
  }
  const int64_t unused = vertices - std::count(used.begin(), used.end(), true);
  if (ends_in_mid_face || (unused > 0 && (ends_in_mid_line || ends_in_vertices))) {
    throw InputError(fmt::format("{}: line {}: the file is cut off before its last faces; copy or export it again",
                                 file.string(), lines));
  }
  if (unused > 0) notes.push_back(fmt::format("{} vertices belong to no face; the file may be cut off", unused));
  constexpr size_t most_typed_lines = 1000;
  if (ends_in_mid_line && lines > most_typed_lines)
    notes.emplace_back("its last line has no end; the file may be cut off");
}

/// At a stray letter in a list of indices, assimp loops until the memory is gone.
void check_collada(const std::filesystem::path& file, std::string_view text) {
  constexpr std::string_view opening = "<p>";
  for (size_t at = text.find(opening); at != std::string_view::npos; at = text.find(opening, at)) {
    at = text.find_first_not_of("0123456789 \t\r\n-", at + opening.size());
    if (at == std::string_view::npos || text[at] == '<') continue;
    throw InputError(fmt::format("{}: line {}: a list of indices may hold only whole numbers; export the file again",
                                 file.string(), std::ranges::count(text.substr(0, at), '\n') + 1));
  }
}

std::string_view json_of_gltf(const std::filesystem::path& file, std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return bytes;
  struct {
    uint32_t magic, version, length, json_length, json_type;
  } header{};
  std::memcpy(&header, bytes.data(), std::min(sizeof header, bytes.size()));
  if (bytes.size() < std::max<size_t>(sizeof header, header.length)) {
    throw InputError(
        fmt::format("{}: the file is cut off after {} bytes; copy or export it again", file.string(), bytes.size()));
  }
  return bytes.substr(sizeof header, header.json_length);
}

void check_gltf(const std::filesystem::path& file, std::string_view text) {
  const JsonNode gltf = JsonNode::parse(text, file.string());
  const auto refuse = [&](std::string_view key, const auto& is_refused) {
    const std::optional<JsonNode> list = gltf.find(key);
    if (!list) return;
    for (const JsonNode& item : list->items(0, 1000)) {
      if (is_refused(item.string())) {
        item.fail(fmt::format("{} is not supported; export the model with plain meshes and textures", item.string()));
      }
    }
  };
  refuse("extensionsUsed", [](const std::string& name) { return name == "EXT_mesh_gpu_instancing"; });
  refuse("extensionsRequired", [](const std::string& name) {
    // assimp reads these, or itself refuses them.
    return !name.starts_with("KHR_materials_") && name != "KHR_texture_transform" && name != "KHR_lights_punctual" &&
           name != "KHR_draco_mesh_compression";
  });
}

}  // namespace

bool is_gltf(const std::filesystem::path& file) {
  return lower_extension(file) == ".gltf" || lower_extension(file) == ".glb";
}

void check_model_file(const std::filesystem::path& file, Notes& notes) {
  const std::string bytes = read_file(file);
  if (bytes.empty()) throw InputError(fmt::format("{}: the file is empty", file.string()));
  if (lower_extension(file) == ".obj") check_obj(file, bytes, notes);
  if (lower_extension(file) == ".dae") check_collada(file, bytes);
  if (is_gltf(file)) check_gltf(file, json_of_gltf(file, bytes));
}

}  // namespace forestlod
