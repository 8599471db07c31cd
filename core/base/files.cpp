#include "core/base/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

constexpr std::string_view draft_prefix = ".draft-";

std::filesystem::path draft_in(const std::filesystem::path& folder) {
  return folder / fmt::format("{}{:08x}", draft_prefix, std::random_device()());
}

}  // namespace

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

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  const std::filesystem::path draft = draft_in(path.parent_path());
  std::ofstream stream(draft, std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  std::error_code error(stream ? 0 : errno, std::generic_category());
  if (stream) std::filesystem::rename(draft, path, error);
  if (stream && !error) return;
  const std::string cause = error.message();
  std::filesystem::remove(draft, error);
  throw std::runtime_error(fmt::format("{}: cannot be written: {}", path.string(), cause));
}

void remove_drafts(const std::filesystem::path& folder) {
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    if (entry.path().filename().string().starts_with(draft_prefix)) remove(entry.path());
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
