#include "core/base/cache_space.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <random>

#include "core/base/cache.hpp"
#include "core/base/files.hpp"
#include "tests/support/files.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// With its header it takes three blocks, and it does not compress.
std::string noise(int seed, size_t size = 10'000) {
  std::mt19937 random(static_cast<uint32_t>(seed));
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

class CacheSpace : public testing::Test {
 protected:
  /// Room for ten of `noise`.
  static constexpr uintmax_t limit = 125'000;

  CacheSpace() { setenv("FORESTLOD_CACHE_LIMIT_GB", "0.000125", 1); }
  ~CacheSpace() override { unsetenv("FORESTLOD_CACHE_LIMIT_GB"); }

  void put(int key) const { cache.put("noise", digest_of(key), noise(key)); }
  bool has(int key) const { return cache.find<std::string>("noise", digest_of(key)).has_value(); }

  /// A file's time is too coarse to order what a test does in a row.
  void pass(fs::file_time_type::duration time) const {
    for (const auto& file : fs::recursive_directory_iterator(folder.path())) {
      if (file.is_regular_file()) last_write_time(file, file.last_write_time() - time);
    }
  }

  uintmax_t bytes_on_disk() const {
    uintmax_t bytes = 0;
    for (const auto& file : fs::directory_iterator(folder.path() / "noise")) bytes += file.file_size();
    return bytes;
  }

  TempFolder folder;
  Cache cache{folder.path()};
};

TEST_F(CacheSpace, TheLeastRecentlyUsedGoFirst) {
  limit_cache(folder.path());
  for (int key = 0; key < 10; ++key) {
    put(key);
    pass(1min);
  }
  EXPECT_TRUE(has(0));
  put(10);
  for (int key = 0; key <= 10; ++key) EXPECT_EQ(has(key), key == 0 || key > 3) << key;
}

TEST_F(CacheSpace, OneThatCannotFitPushesNoOtherOut) {
  limit_cache(folder.path());
  put(1);
  cache.put("noise", digest_of(2), noise(2, limit));
  EXPECT_TRUE(has(1));
  EXPECT_FALSE(has(2));
}

TEST_F(CacheSpace, ALowerLimitHoldsAtOnceAndAResultsStateHasNone) {
  for (int key = 0; key < 20; ++key) put(key);
  EXPECT_GT(bytes_on_disk(), 200'000);
  limit_cache(folder.path());
  EXPECT_THAT(bytes_on_disk(), testing::AllOf(testing::Gt(limit / 2), testing::Le(limit)));
  setenv("FORESTLOD_CACHE_LIMIT_GB", "0", 1);
  limit_cache(folder.path());
  EXPECT_EQ(bytes_on_disk(), 0);
}

TEST_F(CacheSpace, OnlyAFullCacheIsScannedAndThenStaleDraftsGo) {
  limit_cache(folder.path());
  const fs::path stale = folder.write("noise/.draft-0123abcd", "half");
  pass(2h);
  const fs::path fresh = folder.write("noise/.draft-4567abcd", "being written");
  for (int key = 0; key < 10; ++key) put(key);
  EXPECT_TRUE(exists(stale));
  put(10);
  EXPECT_FALSE(exists(stale));
  EXPECT_TRUE(exists(fresh));
}

TEST_F(CacheSpace, NeitherEvictionNorClearingTouchesOtherFiles) {
  const TempFolder elsewhere;
  Cache(elsewhere.path()).put("noise", digest_of(1), noise(1));
  create_directory_symlink(elsewhere.path() / "noise", folder.path() / "link");
  const std::string digest_name = "d41d8cd98f00b204e9800998ecf8427e";
  const std::vector<fs::path> others{*fs::directory_iterator(folder.path() / "link"),
                                     folder.write("thesis.tex", noise(1, limit)),
                                     folder.write("noise/notes.txt", "mine"),
                                     folder.write("noise/.draft-chapter1", "mine"),
                                     folder.write("thumbnails/" + digest_name, noise(2)),
                                     folder.write("turns/" + digest_name + "/inside", "")};
  pass(100h);
  limit_cache(folder.path());
  for (int key = 0; key < 30; ++key) put(key);
  EXPECT_THAT(clear_cache(folder.path()), testing::SizeIs(testing::AllOf(testing::Ge(8), testing::Le(10))));
  for (int key = 0; key < 30; ++key) EXPECT_FALSE(has(key));
  for (const fs::path& other : others) EXPECT_TRUE(exists(other)) << other;
}

TEST_F(CacheSpace, ProcessesThatEvictAndClearEachOthersEntriesAllGetRightValues) {
  limit_cache(folder.path());
  const auto work = [&](int process) {
    for (int step = 0; step < 200; ++step) {
      const int key = step * (process + 1) % 17;
      if (cache.get("noise", digest_of(key), [&] { return noise(key); }) != noise(key)) return 1;
      if (process == 0 && step % 20 == 0) clear_cache(folder.path());
    }
    return 0;
  };
  std::array<pid_t, 4> children{};
  for (int process = 0; pid_t& child : children) {
    child = fork();
    try {
      if (child == 0) _exit(work(process));
    } catch (const std::exception&) {
      _exit(2);
    }
    ++process;
  }
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  EXPECT_LE(bytes_on_disk(), limit);
}

}  // namespace
}  // namespace forestlod
