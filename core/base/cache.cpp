#include "core/base/cache.hpp"

#include <zstd.h>

#include "core/base/cache_space.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/version.hpp"

// An entry is a digest of the rest of the file, then one zstd frame. Its time of change is that of its last use.

namespace forestlod {

std::filesystem::path Cache::entry(std::string_view kind, const Digest& key) const {
  return folder_ / kind / digest_of(key, version().cache_digest).hex();
}

std::optional<std::string> Cache::load(std::string_view kind, const Digest& key) const {
  if (folder_.empty()) return std::nullopt;
  const std::filesystem::path path = entry(kind, key);
  std::string file;
  try {
    file = read_file(path);
  } catch (const InputError&) {
    // No check could come first, since another process may evict it at any moment.
    return std::nullopt;
  }
  if (file.size() < sizeof(Digest)) return std::nullopt;
  const std::string_view frame = std::string_view(file).substr(sizeof(Digest));
  if (from_bytes<Digest>(file) != digest_of(frame)) return std::nullopt;
  std::string bytes(ZSTD_getFrameContentSize(frame.data(), frame.size()), '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != bytes.size()) return std::nullopt;
  std::error_code evicted;
  last_write_time(path, std::filesystem::file_time_type::clock::now(), evicted);
  return bytes;
}

void Cache::store(std::string_view kind, const Digest& key, std::string_view bytes, Packing packing) const {
  // Bakes are mostly runs of empty texels, which the fastest levels already remove.
  const int level = packing == Packing::small ? -1 : ZSTD_minCLevel();
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), level);
  if (ZSTD_isError(size)) throw std::runtime_error(ZSTD_getErrorName(size));
  frame.resize(size);
  write_file(entry(kind, key), to_bytes(digest_of(frame)) + frame);
  count_cache_entry(folder_, entry(kind, key));
}

}  // namespace forestlod
