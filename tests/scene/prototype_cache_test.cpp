#include "core/scene/prototype_cache.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "core/base/files.hpp"
#include "core/image/image_files.hpp"
#include "tests/support/files.hpp"

namespace forestlod {
namespace {

TreeSpec aspens(int count) { return {.source = load_preset("aspen"), .count = count}; }

TEST(PrototypeCache, GrowsTwelveDifferentTreesOnceAndKeepsThemInMemoryAndOnDisk) {
  const TempFolder folder;
  PrototypeCache first(Cache(folder.path()));
  const std::vector<Stand> grown = first.stands(aspens(100), 1);
  ASSERT_EQ(grown.size(), 12);
  EXPECT_EQ(std::ranges::count(grown, grown[0].digest, &Stand::digest), 1);

  PrototypeCache second(Cache(folder.path()));
  EXPECT_EQ(digest_of(second.stands(aspens(100), 1).back().prototype), grown.back().digest);
  EXPECT_EQ(second.grown(), 0);

  remove_all(folder.path() / "prototypes");
  first.stands(aspens(100), 1);
  EXPECT_EQ(first.grown(), 12);
}

TEST(PrototypeCache, AnythingThatChangesATreeGrowsItAgain) {
  const TempFolder folder;
  PrototypeCache cache;
  TreeSpec tree = aspens(1);
  const auto expect_growth = [&](int seed, const char* why) {
    const size_t before = cache.grown();
    cache.stands(tree, seed);
    EXPECT_EQ(cache.grown(), before + 1) << why;
  };
  expect_growth(1, "new");
  expect_growth(2, "seed");
  tree.height_m = 5;
  expect_growth(1, "height");
  tree.grade = Grade::film;
  expect_growth(1, "grade");
  std::get<Species>(tree.source).controls.gnarl = 2;
  expect_growth(1, "control");

  const auto file = folder.write("mine.json", R"({"preset": "aspen", "textures": {"bark_albedo": "bark.png"}})");
  for (const Rgba8 colour : {Rgba8(9, 9, 9, 255), Rgba8(200, 9, 9, 255)}) {
    write_png(folder.path() / "bark.png", Image8(4, 4, colour));
    tree = {read_species(JsonNode::read(file))};
    expect_growth(1, "the contents of a bound texture");
  }
}

TEST(PrototypeCache, RebuildsACutOffEntryWhileOthersShareTheFolder) {
  const TempFolder folder;
  const Digest expected = PrototypeCache(Cache(folder.path())).stands(aspens(1), 1)[0].digest;
  const std::filesystem::path entry = *std::filesystem::directory_iterator(folder.path() / "prototypes");
  resize_file(entry, file_size(entry) / 2);
  {
    std::vector<std::jthread> users;
    users.reserve(4);
    for (int user = 0; user < 4; ++user) {
      users.emplace_back([&] {
        EXPECT_EQ(digest_of(PrototypeCache(Cache(folder.path())).stands(aspens(2), 1)[0].prototype), expected);
      });
    }
  }
  PrototypeCache last(Cache(folder.path()));
  last.stands(aspens(2), 1);
  EXPECT_EQ(last.grown(), 0);
}

}  // namespace
}  // namespace forestlod
