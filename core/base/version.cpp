#include "core/base/version.hpp"

#include "core/base/digest.hpp"
#include "core/base/files.hpp"
#include "core/base/installation.hpp"

namespace forestlod {
namespace {

std::string& executable_digest() {
  static std::string digest;
  return digest;
}

}  // namespace

Version version() {
  Version whole = library_version();
  if (!executable_digest().empty()) whole.source_digest = whole.cache_digest = executable_digest();
  return whole;
}

void count_executable_as_source() { executable_digest() = digest_of(read_file(running_executable())).hex(); }

}  // namespace forestlod
