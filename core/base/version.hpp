#pragma once

#include <string_view>

namespace forestlod {

struct Version {
  std::string_view number;
  std::string_view commit;
  /// Changes with any source file that can change a result.
  std::string_view source_digest;
  /// The same for what is cached.
  std::string_view cache_digest;
};

Version version();

}  // namespace forestlod
