#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What differs between operating systems. system_linux.cpp implements it.

namespace forestlod {

std::filesystem::path this_executable();

/// FORESTLOD_CACHE, or else the user's cache folder.
std::filesystem::path cache_folder();

/// The user's folder for this program's preferences.
std::filesystem::path config_folder();

bool stderr_is_terminal();

std::string host_name();
/// The processor's model, and how many threads this process may use.
std::string processor_name();

struct ProcessEnd {
  int status = 0;
  /// The signal's name, if one ended it.
  std::string signal;
  /// It was killed at its time limit.
  bool timed_out = false;
};

/// Runs `arguments[0]` with no shell, hands each line of its standard output to `on_line`, and waits for it.
ProcessEnd run_process(const std::vector<std::string>& arguments, const std::function<void(std::string_view)>& on_line,
                       std::optional<double> limit_s = {});

/// Becomes `arguments[0]`. It returns only by throwing.
[[noreturn]] void replace_process(const std::vector<std::string>& arguments);

/// Gives this thread, and those that it starts, only the processor time that others leave.
void run_in_background();

/// Held until it is destroyed or the process ends.
using FileLock = std::shared_ptr<void>;

/// Empty if another process holds the lock on this file or folder.
FileLock try_lock(const std::filesystem::path& path);
FileLock wait_for_lock(const std::filesystem::path& path);

/// Makes the allocator keep what is freed. lavapipe frees tens of megabytes after each mesh draw, and would otherwise
/// spend a third of a frame in page faults. Call it before any thread starts.
void keep_freed_memory();
/// Undoes that for blocks of over 256 MiB. It halves the memory of huge mesh draws, and about doubles their time.
void return_huge_blocks();

/// Makes this process end when its parent does, so that no orphan runs beside a later timing.
void end_with_parent();

}  // namespace forestlod
