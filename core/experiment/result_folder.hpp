#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>

#include "core/base/cache.hpp"
#include "core/base/system.hpp"

namespace forestlod {

/// What forestlod writes in a result folder, and so may not find in a new one.
inline constexpr std::array result_folder_entries{"summary.json", "frames.csv", "report.html",
                                                  "images",       "charts",     "tables"};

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

  /// Nothing if the step was not finished, or its record is damaged.
  template <class T>
  std::optional<T> recall(std::string_view step) const {
    return Cache(state()).find<T>(step, {});
  }
  void remember(std::string_view step, const auto& value) const { Cache(state()).put(step, {}, value); }

 private:
  std::filesystem::path state() const { return path_ / ".state"; }

  std::filesystem::path path_;
  FileLock lock_;
};

}  // namespace forestlod
