// The rules of docs/architecture.md that a compiler does not check.

#include <gtest/gtest.h>

#include <array>
#include <map>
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

// The linker would merge the code of two such types, and say nothing.
TEST(Layout, NoTwoHeadersGiveATypeTheSameName) {
  const std::filesystem::path root = FORESTLOD_SOURCE_DIR;
  if (!exists(root / "core")) GTEST_SKIP() << "the sources are not here";
  std::map<std::string, std::filesystem::path> homes;
  for (const char* folder : {"app", "core", "techniques", "tests"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
      if (entry.path().extension() != ".hpp") continue;
      std::istringstream lines(read_file(entry));
      std::string space;
      for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("namespace ")) space = line;
        if (!(line.starts_with("struct ") || line.starts_with("class ")) || !line.ends_with('{')) continue;
        const size_t start = line.find(' ') + 1;
        const std::string name = line.substr(start, line.find(' ', start) - start);
        const auto [home, is_new] = homes.try_emplace(space + name, entry.path());
        EXPECT_TRUE(is_new) << name << " is in " << home->second << " and " << entry.path();
      }
    }
  }
  EXPECT_GT(homes.size(), 100);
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
