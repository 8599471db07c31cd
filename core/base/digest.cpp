#include "core/base/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <array>

namespace forestlod {

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

void Hasher::bytes(const void* data, size_t size) {
  const XXH128_hash_t part = XXH3_128bits(data, size);
  const std::array<uint64_t, 4> chain{digest.low, digest.high, part.low64, part.high64};
  const XXH128_hash_t whole = XXH3_128bits(chain.data(), sizeof chain);
  digest = {whole.low64, whole.high64};
}

}  // namespace forestlod
