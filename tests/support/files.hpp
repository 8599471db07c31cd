#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace forestlod {

/// An empty folder that is removed with this object.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

/// A file under FORESTLOD_SAMPLE_DATA, the folder of other people's models.
std::filesystem::path sample_file(std::string_view name);

#define SKIP_WITHOUT_SAMPLES() \
  if (std::getenv("FORESTLOD_SAMPLE_DATA") == nullptr) GTEST_SKIP() << "FORESTLOD_SAMPLE_DATA is not set"

/// Where FORESTLOD_TEST_DEVICE is `none`, ends the process as a skipped test. ctest gives each test its own.
void skip_without_drivers();

/// The message of the InputError that `action` throws, or "no error".
std::string input_error_of(const std::function<void()>& action);

}  // namespace forestlod
