#include "core/experiment/result_folder.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"

namespace forestlod {

ResultFolder::ResultFolder(std::filesystem::path path, const Digest& identity) : path_(std::move(path)) {
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("{}: {}; choose another folder with --out", path_.string(), why));
  };
  const std::filesystem::path claim = state() / "identity";
  std::error_code error;
  if (!exists(claim, error)) {
    for (const char* name : result_folder_entries) {
      if (exists(path_ / name, error)) refuse(fmt::format("already holds {}, which would be overwritten", name));
    }
  }
  require_writable(state(), "--out");
  lock_ = try_lock(state());
  if (!lock_) refuse("another forestlod is writing to it, and each shard needs a folder of its own");
  if (!exists(claim)) write_file(claim, identity.hex());
  if (read_file(claim) != identity.hex()) {
    refuse("holds the results of another experiment, or of another shard, device or version");
  }
  for (const char* inside : {".", "images", "charts", "tables"}) remove_drafts(path_ / inside);
}

ResultFolder::~ResultFolder() {
  std::error_code ignored;
  remove_all(scratch(), ignored);
}

}  // namespace forestlod
