#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/system.hpp"

// Output is written under a hidden name, and gets its own only when it is whole.

namespace forestlod {

/// A new name in `folder`.
std::filesystem::path draft_in(const std::filesystem::path& folder);
/// Whether `draft_in` could have given this name.
bool is_draft(const std::filesystem::path& file);

/// Where the file system allows, `draft` has no name until it is whole, so a kill leaves nothing at all.
std::error_code write_draft(const std::filesystem::path& draft, std::string_view bytes);

struct FileBytes {
  std::filesystem::path path;
  std::string_view bytes;
};

/// `write_file` for files that must agree. None replaces an older one until all are written, and then in order.
void write_files(std::initializer_list<FileBytes> files);

/// A result of many files. A failure removes them, and the next attempt removes what a kill left.
class FolderDraft {
 public:
  /// Throws InputError, starting with `what`, unless `folder` is new or empty and can be written.
  FolderDraft(const std::filesystem::path& folder, std::string_view what);
  ~FolderDraft();
  FolderDraft(const FolderDraft&) = delete;
  FolderDraft& operator=(const FolderDraft&) = delete;

  void write(const std::filesystem::path& name, std::string_view bytes) const;
  /// Makes the files appear in the folder.
  void finish();

 private:
  std::filesystem::path folder_;
  std::filesystem::path draft_;
  FileLock lock_;
};

}  // namespace forestlod
