#include "core/tree/import/model_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <set>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 7> usual_folders{"textures",  "texture",           "tex", "maps", "images",
                                                        "materials", "materials/textures"};
/// Shops often convert the artist's images, and leave the model as it was.
constexpr std::array<std::string_view, 8> converted_extensions{".png", ".tga", ".tif", ".tiff",
                                                               ".psd", ".dds", ".bmp", ".exr"};

std::string without_percent_escapes(std::string_view uri) {
  std::string text;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t code = 0;
    const char* digits = uri.data() + i + 1;
    const bool escape =
        uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    text += escape ? static_cast<char>(code) : uri[i];
    if (escape) i += 2;
  }
  return text;
}

/// The file at `folder / relative`, spelt as on the disk where only the letter case differs.
std::optional<fs::path> in_any_case(fs::path folder, const fs::path& relative) {
  std::error_code unreadable;
  for (const fs::path& step : relative) {
    if (fs::exists(folder / step, unreadable)) {
      folder /= step;
      continue;
    }
    std::set<fs::path> alike;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
      if (lower_case(entry.path().filename().string()) == lower_case(step.string())) alike.insert(entry);
    }
    if (alike.empty()) return std::nullopt;
    folder = *alike.begin();
  }
  return fs::is_regular_file(folder, unreadable) ? std::optional(folder) : std::nullopt;
}

/// Relative to the model's folder, the likeliest first.
std::vector<fs::path> places_for(const fs::path& path, const fs::path& model) {
  std::vector<fs::path> places;
  for (auto first = path.begin(); first != path.end(); ++first) {
    fs::path& tail = places.emplace_back();
    for (auto step = first; step != path.end(); ++step) tail /= *step;
  }
  for (const fs::path above : {"", ".."}) {
    for (const std::string_view folder : usual_folders) places.push_back(above / folder / path.filename());
  }
  places.push_back(model.filename().replace_extension(".fbm") / path.filename());
  places.push_back(".." / path.filename());
  return places;
}

fs::path folder_of(const fs::path& model) { return model.has_parent_path() ? model.parent_path() : "."; }

std::vector<fs::path> spellings_of(std::string name) {
  std::ranges::replace(name, '\\', '/');
  std::vector<fs::path> spellings{name};
  if (const std::string plain = without_percent_escapes(name); plain != name) spellings.emplace_back(plain);
  return spellings;
}

std::optional<fs::path> locate(const fs::path& model, const std::string& name) {
  if (name == model.filename().string()) return model;
  std::vector<fs::path> spellings = spellings_of(name);
  if (std::ranges::count(converted_extensions, lower_extension(name)) > 0) {
    for (const char* extension : {".png", ".tga"})
      spellings.push_back(fs::path(spellings.back()).replace_extension(extension));
  }
  for (const fs::path& spelling : spellings) {
    for (const fs::path& place : places_for(spelling, model)) {
      if (auto file = in_any_case(folder_of(model), place)) return file;
    }
  }
  return std::nullopt;
}

}  // namespace

ModelFiles::ModelFiles(fs::path model) : model_(std::move(model)) { find(model_.filename().string()); }

std::optional<fs::path> ModelFiles::find(const std::string& name) {
  FileLookup lookup{absolute(model_).string(), name};
  if (std::ranges::count(lookups_, lookup) == 0) lookups_.push_back(std::move(lookup));
  return locate(model_, name);
}

std::vector<std::string> ModelFiles::stand_ins() const {
  const fs::path folder = folder_of(model_);
  std::vector<std::string> lines;
  for (const FileLookup& lookup : lookups_) {
    const std::optional<fs::path> file = locate(model_, lookup.name);
    const auto is_there = [&](const fs::path& spelling) { return in_any_case(folder, spelling).has_value(); };
    if (!file || *file == model_ || std::ranges::any_of(spellings_of(lookup.name), is_there)) continue;
    const fs::path used = file->lexically_relative(folder);
    lines.push_back(fmt::format("{} is not at its stated path, and {} takes its place", lookup.name,
                                (used.empty() ? *file : used).generic_string()));
  }
  return lines;
}

std::string read_part(const fs::path& file, size_t offset, size_t length) {
  std::error_code error;
  const uintmax_t size = file_size(file, error);
  std::string bytes(error || offset > size ? 0 : std::min<uintmax_t>(length, size - offset), '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes)))
    throw InputError(fmt::format("{}: cannot be read", file.string()));
  return bytes;
}

Digest digest_of_files(std::span<const FileLookup> lookups) {
  constexpr size_t block_bytes = 1 << 20;
  Hasher hasher;
  std::set<fs::path> hashed;
  for (const FileLookup& lookup : lookups) {
    const std::optional<fs::path> file = locate(lookup.model, lookup.name);
    hasher(lookup, file.value_or("").string());
    if (!file || !hashed.insert(file->lexically_normal()).second) continue;
    for (size_t offset = 0; offset < file_size(*file); offset += block_bytes)
      hasher(read_part(*file, offset, block_bytes));
  }
  return hasher.digest;
}

bool changed_since(std::span<const FileLookup> lookups, fs::file_time_type time) {
  return std::ranges::any_of(lookups, [&](const FileLookup& lookup) {
    const std::optional<fs::path> file = locate(lookup.model, lookup.name);
    return file && last_write_time(*file) >= time;
  });
}

}  // namespace forestlod
