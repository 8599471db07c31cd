#pragma once

#include <cstdint>
#include <string>

#include "core/base/archive.hpp"

namespace forestlod {

/// 128 bits of XXH3.
struct Digest {
  uint64_t low = 0;
  uint64_t high = 0;

  std::string hex() const;
  auto operator<=>(const Digest&) const = default;
};

class Hasher : public ByteWalker<Hasher> {
 public:
  void bytes(const void* data, size_t size);

  Digest digest;
};

/// Padding is hashed too, so a plain struct passed here must have none.
template <class... T>
Digest digest_of(const T&... values) {
  Hasher hasher;
  hasher(values...);
  return hasher.digest;
}

}  // namespace forestlod
