#include "core/tree/import/text_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/tree/import/limits.hpp"

namespace forestlod {
namespace {

constexpr size_t shortest_vertex_line = 7;

bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

/// Removes the next word from `text`. Empty at the end.
std::string_view take_word(std::string_view& text) {
  const auto* start = std::find_if(text.begin(), text.end(), [](char letter) { return !is_blank(letter); });
  const auto* end = std::find_if(start, text.end(), [](char letter) { return is_blank(letter); });
  text = {end, text.end()};
  return {start, end};
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string without_blank_ends(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return std::string(text);
}

/// Removes the keyword from a line of an MTL, and any byte order mark before it. In lower case.
std::string take_keyword(std::string_view& line) {
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; line.starts_with(mark)) line.remove_prefix(mark.size());
  return lower_case(take_word(line));
}

/// Marks the vertices that an OBJ element names, and counts them. Negative numbers count back from the latest of
/// `declared`.
size_t mark_used(std::string_view corners, int64_t declared, std::vector<bool>& used) {
  size_t count = 0;
  for (std::string_view word = take_word(corners); !word.empty(); word = take_word(corners), ++count) {
    int32_t number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number);
    const auto index = static_cast<size_t>(number < 0 ? declared + number : number - 1);
    if (index < used.size()) used[index] = true;
  }
  return count;
}

bool is_whole_face(std::string_view corners) {
  const auto slashes = std::ranges::count(take_word(corners), '/');
  int count = 1;
  for (std::string_view word = take_word(corners); !word.empty(); word = take_word(corners), ++count) {
    if (std::ranges::count(word, '/') != slashes || word.ends_with('/')) return false;
  }
  return count >= 3;
}

/// At a stray letter in a list of indices, assimp loops until the memory is gone.
void check_collada_indices(std::string_view text, std::string_view source) {
  constexpr std::string_view opening = "<p>";
  for (size_t at = text.find(opening); at != std::string_view::npos; at = text.find(opening, at)) {
    at = text.find_first_not_of("0123456789 \t\r\n-", at + opening.size());
    if (at == std::string_view::npos || text[at] == '<') continue;
    throw InputError(fmt::format("{}: line {}: a list of indices may hold only whole numbers; export the file again",
                                 source, std::ranges::count(text.substr(0, at), '\n') + 1));
  }
}

}  // namespace

ObjChecker::ObjChecker(size_t file_bytes, std::string source)
    : source_(std::move(source)), used_(file_bytes / shortest_vertex_line) {}

void ObjChecker::read_line(std::string_view line) {
  ++lines_;
  const std::string_view keyword = take_word(line);
  if (keyword == "v") {
    ++vertices_;
    ends_in_vertices_ = true;
  } else if (keyword == "f" || keyword == "l" || keyword == "p") {
    triangles_ += std::max<size_t>(mark_used(line, vertices_, used_), 2) - 2;
    ends_in_vertices_ = false;
  } else if (keyword == "mtllib" || keyword == "usemtl") {
    (keyword == "mtllib" ? materials_.files : materials_.used).insert(without_blank_ends(line));
  }
}

void ObjChecker::read(std::string_view block) {
  for (size_t end = block.find('\n'); end != std::string_view::npos; end = block.find('\n')) {
    const std::string_view line = block.substr(0, end);
    read_line(unfinished_line_.empty() ? line : unfinished_line_.append(line));
    unfinished_line_.clear();
    block.remove_prefix(end + 1);
  }
  unfinished_line_ += block;
}

// An OBJ has no end mark, but one that is cut off stops in mid-line or mid-list, with vertices that nothing uses.
ObjMaterials ObjChecker::finish(Notes& notes) {
  std::string_view last = unfinished_line_;
  const bool ends_in_mid_line = !last.empty();
  if (ends_in_mid_line) read_line(last);
  check_model_limit(triangles_, max_model_triangles, "triangles", source_);
  const bool ends_in_mid_face = take_word(last) == "f" && !is_whole_face(last);
  const int64_t unused = vertices_ - std::count(used_.begin(), used_.end(), true);
  if (ends_in_mid_face || (unused > 0 && (ends_in_mid_line || ends_in_vertices_))) {
    throw InputError(fmt::format("{}: line {}: the file is cut off before its last faces; copy or export it again",
                                 source_, lines_));
  }
  if (unused > 0) notes.push_back(fmt::format("{} vertices belong to no face; the file may be cut off", unused));
  constexpr size_t most_typed_lines = 1000;
  if (ends_in_mid_line && lines_ > most_typed_lines)
    notes.emplace_back("its last line has no end; the file may be cut off");
  return materials_;
}

ObjMaterials check_obj(std::string_view text, std::string_view source, Notes& notes) {
  ObjChecker checker(text.size(), std::string(source));
  checker.read(text);
  return checker.finish(notes);
}

std::set<std::string> maps_in_mtl(std::string_view text, const std::set<std::string>& used) {
  std::set<std::string> maps;
  for (bool in_use = false; !text.empty();) {
    std::string_view rest = take_line(text);
    const std::string keyword = take_keyword(rest);
    if (keyword == "newmtl") in_use = used.contains(without_blank_ends(rest));
    if (in_use && (keyword == "map_kd" || keyword == "map_d")) maps.insert(without_blank_ends(rest));
  }
  return maps;
}

std::set<std::string> materials_in_mtl(std::string_view text) {
  std::set<std::string> names;
  while (!text.empty()) {
    std::string_view rest = take_line(text);
    if (take_keyword(rest) == "newmtl") names.insert(without_blank_ends(rest));
  }
  return names;
}

std::string with_opacity_as_map_d(std::string_view text) {
  std::string result;
  for (size_t after_name = 0; !text.empty();) {
    const std::string_view line = take_line(text);
    std::string_view rest = line;
    const std::string keyword = take_keyword(rest);
    // Of two maps assimp takes the later, so this one goes first.
    if (keyword == "map_tr" || keyword == "map_opacity") {
      result.insert(after_name, fmt::format("map_d{}\n", rest));
      continue;
    }
    result.append(line) += '\n';
    if (keyword == "newmtl") after_name = result.size();
  }
  return result;
}

void check_collada(std::string_view text, std::string_view source) {
  check_collada_indices(text, source);
  size_t depth = 0;
  for (size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<', at)) {
    std::string_view tag = text.substr(at + 1, text.find_first_of("<>", at + 1) - at - 1);
    at += tag.size() + 1;
    const bool is_empty = tag.ends_with('/');
    const std::string_view name = take_word(tag);
    if (name == "node" && !is_empty) check_node_depth(++depth, source);
    if (name == "/node" && depth > 0) --depth;
  }
}

}  // namespace forestlod
