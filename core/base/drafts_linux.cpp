#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "core/base/drafts.hpp"

namespace forestlod {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return last_error();
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  return {};
}

}  // namespace

std::error_code write_draft(const std::filesystem::path& draft, std::string_view bytes) {
  constexpr mode_t mode = 0666;
  const int nameless = open(absolute(draft).parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  // Network file systems have no nameless files.
  const int file = nameless >= 0 ? nameless : open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
  if (file < 0) return last_error();
  std::error_code error = write_all(file, bytes);
  const std::string handle = "/proc/self/fd/" + std::to_string(file);
  if (!error && nameless >= 0 && linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) != 0)
    error = last_error();
  if (close(file) != 0 && !error) error = last_error();
  return error;
}

}  // namespace forestlod
