// The rules of docs/architecture.md that a compiler does not check.

#include <gtest/gtest.h>

#include <array>
#include <sstream>

#include "core/base/files.hpp"

namespace forestlod {
namespace {

constexpr std::array<std::string_view, 15> layers{"shaders/",        "core/base/",       "core/image/", "core/tree/",
                                                  "core/scene/",     "core/trace/",      "core/touch/", "core/lod/",
                                                  "core/bake/",      "core/render/",     "core/gl/",    "core/vk/",
                                                  "core/reference/", "core/experiment/", "techniques/"};

ptrdiff_t layer_of(std::string_view path) {
  return std::ranges::find_if(layers, [&](std::string_view layer) { return path.starts_with(layer); }) - layers.begin();
}

bool may_include(const std::string& file, const std::string& included) {
  if (file.starts_with("core/vk/") && included.starts_with("core/gl/")) return false;
  if (file.starts_with("techniques/") && included.starts_with("techniques/")) {
    return included.starts_with(file.substr(0, file.rfind('/') + 1));
  }
  return layer_of(included) <= layer_of(file);
}

TEST(Layout, IncludesPointUpTheListOfFolders) {
  const std::filesystem::path root = FORESTLOD_SOURCE_DIR;
  if (!exists(root / "core")) GTEST_SKIP() << "the sources are not here";
  int includes = 0;
  for (const char* folder : {"core", "techniques"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
      if (!entry.is_regular_file()) continue;
      const std::string file = relative(entry.path(), root).generic_string();
      std::istringstream lines(read_file(entry));
      for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("#include \"")) continue;
        ++includes;
        EXPECT_TRUE(may_include(file, line.substr(line.find('"') + 1))) << file << ": " << line;
      }
    }
  }
  EXPECT_GT(includes, 100);
}

}  // namespace
}  // namespace forestlod
