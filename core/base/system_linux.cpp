#include <cpuid.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <malloc.h>
#include <sched.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <future>
#include <memory>

#include "core/base/system.hpp"

namespace forestlod {

namespace {

std::filesystem::path variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::filesystem::path user_folder(const char* xdg_name, const char* in_home) {
  const std::filesystem::path given = variable(xdg_name);
  return absolute((given.empty() ? variable("HOME") / in_home : given) / "forestlod");
}

std::vector<char*> argv_of(const std::vector<std::string>& arguments) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  return argv;
}

}  // namespace

std::filesystem::path this_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path cache_folder() {
  const std::filesystem::path given = variable("FORESTLOD_CACHE");
  return given.empty() ? user_folder("XDG_CACHE_HOME", ".cache") : absolute(given);
}

std::filesystem::path config_folder() { return user_folder("XDG_CONFIG_HOME", ".config"); }

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string processor_name() {
  std::array<uint32_t, 13> words{};
  for (uint32_t leaf = 0; leaf < 3; ++leaf) {
    uint32_t* part = &words.at(4 * leaf);
    __get_cpuid(0x80000002 + leaf, part, part + 1, part + 2, part + 3);
  }
  std::string model = reinterpret_cast<const char*>(words.data());
  model.erase(model.find_last_not_of(' ') + 1);
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  // A virtual machine may give many generations one name, so the family and model are added.
  __get_cpuid(1, words.data(), &words[1], &words[2], &words[3]);
  return fmt::format("{} ({:x}), {} threads", model, words[0], CPU_COUNT(&allowed));
}

ProcessEnd run_process(const std::vector<std::string>& arguments, const std::function<void(std::string_view)>& on_line,
                       std::optional<double> limit_s) {
  const std::vector<char*> argv = argv_of(arguments);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  const std::unique_ptr<FILE, int (*)(FILE*)> output(fdopen(ends[0], "r"), fclose);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);

  // The watchdog ends before the child is reaped, so it can never hit a process that has taken over the number.
  std::promise<void> finished;
  auto watchdog = std::async(std::launch::async, [&, done = finished.get_future()] {
    return limit_s && done.wait_for(std::chrono::duration<double>(*limit_s)) == std::future_status::timeout &&
           kill(child, SIGKILL) == 0;
  });
  for (std::array<char, 4096> line{}; fgets(line.data(), line.size(), output.get()) != nullptr;) on_line(line.data());
  finished.set_value();
  const bool timed_out = watchdog.get();
  int status = 0;
  if (waitpid(child, &status, 0) < 0) throw std::system_error(errno, std::generic_category(), "waitpid");
  if (WIFSIGNALED(status)) return {1, strsignal(WTERMSIG(status)), timed_out};
  return {WEXITSTATUS(status)};
}

void replace_process(const std::vector<std::string>& arguments) {
  execv(arguments[0].c_str(), argv_of(arguments).data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + arguments[0]);
}

// On Linux a priority belongs to a thread, and new threads inherit it.
void run_in_background() { setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 19); }

namespace {

FileLock lock(const std::filesystem::path& path, int operation) {
  FileLock file(fopen(path.c_str(), "re"), [](FILE* open) { return open != nullptr ? fclose(open) : 0; });
  if (!file) throw std::system_error(errno, std::generic_category(), path.string());
  // Some network file systems have no locks; only a lock that is held refuses.
  const bool held = flock(fileno(static_cast<FILE*>(file.get())), operation) != 0 && errno == EWOULDBLOCK;
  return held ? nullptr : file;
}

}  // namespace

FileLock try_lock(const std::filesystem::path& path) { return lock(path, LOCK_EX | LOCK_NB); }
FileLock wait_for_lock(const std::filesystem::path& path) { return lock(path, LOCK_EX); }

void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TRIM_THRESHOLD, -1);
}

void return_huge_blocks() {
  mallopt(M_MMAP_MAX, 1024);
  mallopt(M_MMAP_THRESHOLD, 256 << 20);
}

void end_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

}  // namespace forestlod
