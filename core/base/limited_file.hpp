#pragma once

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"

namespace forestlod {

/// The bytes of a file of up to `max_bytes`. A larger one is refused unread; `kind` ends that message.
inline std::string read_file_within(const std::filesystem::path& file, uintmax_t max_bytes, std::string_view kind) {
  if (std::filesystem::is_regular_file(file) && std::filesystem::file_size(file) > max_bytes) {
    throw InputError(fmt::format("{}: larger than the limit of {} MiB for {}", file.string(), max_bytes >> 20, kind));
  }
  return read_file(file);
}

}  // namespace forestlod
