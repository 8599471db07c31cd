#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/base/archive.hpp"
#include "core/base/digest.hpp"
#include "core/base/files.hpp"
#include "core/base/system.hpp"

namespace forestlod {

/// A folder that belongs to one experiment. It keeps finished steps, so that an interrupted experiment continues.
class ResultFolder {
 public:
  /// Claims `path`. Throws InputError if it holds the results of anything but `identity`.
  ResultFolder(std::filesystem::path path, const Digest& identity);
  ~ResultFolder();
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// For files that last only while the experiment runs.
  std::filesystem::path scratch() const { return state() / "scratch"; }

  template <class T>
  std::optional<T> recall(std::string_view step) const {
    if (!exists(state() / step)) return std::nullopt;
    return from_bytes<T>(read_file(state() / step));
  }
  void remember(std::string_view step, const auto& value) const { write_file(state() / step, to_bytes(value)); }

 private:
  std::filesystem::path state() const { return path_ / ".state"; }

  std::filesystem::path path_;
  FileLock lock_;
};

}  // namespace forestlod
