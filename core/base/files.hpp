#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace forestlod {

/// The file's bytes. Throws InputError when it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Makes the folder if need be. A reader sees the old file or the whole new one, never a part.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Removes what `write_file` left in `folder` when a process was killed. No other may be writing there.
void remove_drafts(const std::filesystem::path& folder);

/// Makes `folder` and tries a file in it. Throws InputError, starting with `what`, if that fails.
void require_writable(const std::filesystem::path& folder, std::string_view what);

/// The start of `text`, made safe in a file's name on any system.
std::string slug(std::string_view text);

/// The extension in lower case, with its dot.
std::string lower_extension(const std::filesystem::path& path);

}  // namespace forestlod
