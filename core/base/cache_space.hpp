#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// What a cache's folder holds, and its size limit. The folder may hold other files too, which are never touched.

namespace forestlod {

struct CacheEntry {
  std::filesystem::path file;
  std::string kind;
  /// In whole blocks, since most entries of some kinds are far smaller than one.
  uintmax_t bytes = 0;
  std::filesystem::file_time_type used;
};

/// Least recently used first.
std::vector<CacheEntry> cache_entries(const std::filesystem::path& folder);

uintmax_t total_bytes(const std::vector<CacheEntry>& entries);

/// FORESTLOD_CACHE_LIMIT_GB, or else 10 GB. Throws InputError if that is no number.
uintmax_t cache_limit_bytes();

/// From now on every process holds `folder` to its limit. Folders that it is never called for, such as a result's
/// record of finished steps, lose nothing.
void limit_cache(const std::filesystem::path& folder);

/// Counts an entry that was just written. Past the limit, the least recently used go until a fifth of it is free.
void count_cache_entry(const std::filesystem::path& folder, const std::filesystem::path& file);

/// Returns what it removed. A process that is using the cache makes again what it misses.
std::vector<CacheEntry> clear_cache(const std::filesystem::path& folder);

}  // namespace forestlod
