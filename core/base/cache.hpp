#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/archive.hpp"
#include "core/base/digest.hpp"

namespace forestlod {

/// Slow results on disk. Processes can share it. An entry that is damaged, or from other sources, is made again.
class Cache {
 public:
  /// `fast` suits geometry, which shrinks too little to repay unpacking.
  enum class Packing { small, fast };

  /// Stores nothing.
  Cache() = default;
  explicit Cache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// What `make()` returns, from disk if it is there. `key` must cover all that affects it, but for the sources.
  template <class Make>
  auto get(std::string_view kind, const Digest& key, Make&& make) const {
    using Value = decltype(make());
    if (auto found = find<Value>(kind, key)) return *std::move(found);
    Value value = make();
    put(kind, key, value);
    return value;
  }

  template <class Value>
  std::optional<Value> find(std::string_view kind, const Digest& key) const {
    const auto bytes = load(kind, key);
    return bytes ? std::optional(from_bytes<Value>(*bytes)) : std::nullopt;
  }

  void put(std::string_view kind, const Digest& key, const auto& value, Packing packing = Packing::small) const {
    if (!folder_.empty()) store(kind, key, to_bytes(value), packing);
  }

  const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path entry(std::string_view kind, const Digest& key) const;
  std::optional<std::string> load(std::string_view kind, const Digest& key) const;
  void store(std::string_view kind, const Digest& key, std::string_view bytes, Packing packing) const;

  std::filesystem::path folder_;
};

}  // namespace forestlod
