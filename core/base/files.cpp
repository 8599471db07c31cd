#include "core/base/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "core/base/drafts.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace forestlod {

std::string read_file(const std::filesystem::path& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(fmt::format("{}: cannot be read: {}", path.string(), error.message()));
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(fmt::format("{}: cannot be read: {}", path.string(), std::generic_category().message(errno)));
  }
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) { write_files({{path, bytes}}); }

void remove_drafts(const std::filesystem::path& folder) {
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    if (is_draft(entry.path())) remove(entry.path());
  }
}

void require_writable(const std::filesystem::path& folder, std::string_view what) {
  std::error_code error;
  create_directories(absolute(folder / "."), error);
  const std::filesystem::path trial = draft_in(folder);
  if (!error && !std::ofstream(trial)) error.assign(errno, std::generic_category());
  if (error)
    throw InputError(
        fmt::format("{}: {} cannot be written to: {}; name another folder", what, folder.string(), error.message()));
  remove(trial);
}

std::string slug(std::string_view text) {
  std::string safe(text.substr(0, 60));
  std::ranges::replace_if(safe, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0; }, '_');
  return safe;
}

std::string lower_extension(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

}  // namespace forestlod
