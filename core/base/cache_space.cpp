#include "core/base/cache_space.hpp"

#include <zstd.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "core/base/digest.hpp"
#include "core/base/drafts.hpp"
#include "core/base/json.hpp"
#include "core/base/system.hpp"

// Other processes add and remove files at any moment, so a file that has vanished is never an error here.

namespace forestlod {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// No write lasts this long, so an older draft is one that a kill left.
constexpr auto draft_life = 1h;
/// A kill, or an older release, leaves entries that the tally has missed.
constexpr auto tally_life = 24h;

fs::file_time_type now() { return fs::file_time_type::clock::now(); }

uintmax_t in_blocks(uintmax_t bytes) {
  constexpr uintmax_t block = 4096;
  return (bytes + block - 1) / block * block;
}

/// What lies directly in `folder` and has this type. Links are not followed.
std::vector<fs::path> children(const fs::path& folder, fs::file_type type) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator child(folder, error); child != fs::directory_iterator(); child.increment(error)) {
    if (child->symlink_status(error).type() == type) found.push_back(child->path());
  }
  return found;
}

/// Other programs name files by their digests too, so the start of the file must also be an entry's.
bool is_entry(const fs::path& file) {
  const std::string name = file.filename().string();
  if (name.size() != 2 * sizeof(Digest) || name.find_first_not_of("0123456789abcdef") != std::string::npos)
    return false;
  uint32_t magic = 0;
  std::ifstream(file, std::ios::binary).seekg(sizeof(Digest)).read(reinterpret_cast<char*>(&magic), sizeof magic);
  return magic == ZSTD_MAGICNUMBER;
}

void remove_stale_drafts(const fs::path& folder) {
  std::vector<fs::path> places = children(folder, fs::file_type::directory);
  places.push_back(folder);
  for (const fs::path& place : places) {
    for (const fs::path& file : children(place, fs::file_type::regular)) {
      std::error_code error;
      if (is_draft(file) && last_write_time(file, error) < now() - draft_life && !error) remove(file, error);
    }
  }
}

/// The running total of a folder's entries, which spares each new one a scan. One process holds it at a time.
class Tally {
 public:
  static fs::path file_in(const fs::path& folder) { return folder / ".forestlod-tally"; }

  explicit Tally(fs::path folder) : folder_(std::move(folder)), lock_(wait_for_lock(folder_)) {}

  void add(uintmax_t bytes) {
    const uintmax_t limit = cache_limit_bytes();
    Record record;
    const bool whole = file_.read(reinterpret_cast<char*>(&record), sizeof record).good();
    record.bytes += bytes;
    if (!whole || record.bytes > limit || record.scanned < now() - tally_life) record = {make_room(limit), now()};
    file_.clear();
    file_.seekp(0).write(reinterpret_cast<const char*>(&record), sizeof record).flush();
  }

 private:
  struct Record {
    uintmax_t bytes = 0;
    fs::file_time_type scanned;
  };

  /// Returns the bytes that are left.
  uintmax_t make_room(uintmax_t limit) const {
    remove_stale_drafts(folder_);
    const std::vector<CacheEntry> entries = cache_entries(folder_);
    uintmax_t bytes = total_bytes(entries);
    if (bytes <= limit) return bytes;
    for (const CacheEntry& entry : entries) {
      if (bytes <= limit - limit / 5) break;
      std::error_code error;
      remove(entry.file, error);
      if (!error) bytes -= entry.bytes;
    }
    return bytes;
  }

  fs::path folder_;
  FileLock lock_;
  std::fstream file_{file_in(folder_), std::ios::binary | std::ios::in | std::ios::out};
};

}  // namespace

std::vector<CacheEntry> cache_entries(const fs::path& folder) {
  std::vector<CacheEntry> entries;
  for (const fs::path& kind : children(folder, fs::file_type::directory)) {
    for (const fs::path& file : children(kind, fs::file_type::regular)) {
      if (!is_entry(file)) continue;
      std::error_code error;
      const uintmax_t bytes = file_size(file, error);
      if (!error) entries.push_back({file, kind.filename().string(), in_blocks(bytes), last_write_time(file, error)});
    }
  }
  std::ranges::sort(entries, {}, &CacheEntry::used);
  return entries;
}

uintmax_t total_bytes(const std::vector<CacheEntry>& entries) {
  uintmax_t bytes = 0;
  for (const CacheEntry& entry : entries) bytes += entry.bytes;
  return bytes;
}

uintmax_t cache_limit_bytes() {
  constexpr const char* name = "FORESTLOD_CACHE_LIMIT_GB";
  const char* given = std::getenv(name);
  const double gigabytes =
      given == nullptr || *given == '\0' ? 10 : JsonNode::from_argument(given, name).number({0, 1e6});
  return static_cast<uintmax_t>(gigabytes * 1e9);
}

void limit_cache(const fs::path& folder) {
  std::ofstream(Tally::file_in(folder), std::ios::app).close();
  Tally(folder).add(0);
}

void count_cache_entry(const fs::path& folder, const fs::path& file) {
  std::error_code error;
  if (!exists(Tally::file_in(folder), error)) return;
  const uintmax_t bytes = file_size(file, error);
  if (error) return;
  // Keeping one that can never fit would first push out all the others.
  if (in_blocks(bytes) > cache_limit_bytes() - cache_limit_bytes() / 5) {
    remove(file, error);
  } else {
    Tally(folder).add(in_blocks(bytes));
  }
}

std::vector<CacheEntry> clear_cache(const fs::path& folder) {
  if (!is_directory(folder)) return {};
  const FileLock lock = wait_for_lock(folder);
  remove_stale_drafts(folder);
  std::vector<CacheEntry> entries = cache_entries(folder);
  for (const CacheEntry& entry : entries) remove(entry.file);
  // An empty tally is counted afresh. It stays, so that running processes keep to the limit.
  std::error_code missing;
  resize_file(Tally::file_in(folder), 0, missing);
  return entries;
}

}  // namespace forestlod
