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

/// That of forestlod's own sources. The build writes this function.
Version library_version();

/// The same, but after `count_executable_as_source` its digests cover that too.
Version version();

/// For an executable that holds another project's code. Its bytes stand for all the sources, headers, shaders and flags
/// that went into it, so none can be left out. Call it before any thread starts.
void count_executable_as_source();

}  // namespace forestlod
