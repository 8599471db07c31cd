#include "tests/support/files.hpp"

#include <iostream>
#include <random>

#include "core/base/error.hpp"
#include "core/base/files.hpp"

namespace forestlod {

TempFolder::TempFolder()
    : path_(std::filesystem::temp_directory_path() / ("forestlod-test-" + std::to_string(std::random_device()()))) {
  std::filesystem::create_directories(path_);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::filesystem::path& name, std::string_view bytes) const {
  write_file(path_ / name, bytes);
  return path_ / name;
}

std::filesystem::path sample_file(std::string_view name) {
  return std::filesystem::path(std::getenv("FORESTLOD_SAMPLE_DATA")) / name;
}

void skip_without_drivers() {
  const char* device = std::getenv("FORESTLOD_TEST_DEVICE");
  if (device == nullptr || std::string_view(device) != "none") return;
  std::cout << "[  SKIPPED ] it needs a driver" << std::endl;  // NOLINT(performance-avoid-endl)
  std::_Exit(0);
}

std::string input_error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace forestlod
