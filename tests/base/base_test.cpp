#include <gmock/gmock.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/base/cache.hpp"
#include "core/base/files.hpp"
#include "core/base/params.hpp"
#include "core/base/random.hpp"
#include "tests/support/files.hpp"

namespace forestlod {
namespace {

using testing::HasSubstr;

enum class Bark { rough, smooth };
constexpr std::array<std::string_view, 2> bark_names{"rough", "smooth"};

struct Settings {
  float size_m = 0.1F;
  int count = 3;
  Bark bark = Bark::rough;

  Params params() {
    return {
        {"size_m", &size_m, {0, 4}, ""}, {"count", &count, {1, 9}, ""}, {"bark", Choice(&bark, bark_names), {}, ""}};
  }
};

std::string error_reading(const std::string& text) {
  return input_error_of([&] { read_params(JsonNode::parse(text, "a.json").at("tree"), Settings().params()); });
}

TEST(Params, ReadAFileAsWindowsEditorsSaveIt) {
  Settings settings;
  const char* text = "\xEF\xBB\xBF// note\r\n{\"count\": 5.0,\r\n\r\n \"bark\": \"Smooth\"}\r\n";
  read_params(JsonNode::parse(text, "a.json"), settings.params());
  EXPECT_EQ(params_to_json(settings.params()).dump(), R"({"size_m":0.1,"count":5,"bark":"smooth"})");
}

TEST(Params, ErrorsNameThePlaceAndWhatWouldWork) {
  EXPECT_EQ(error_reading(R"({"tree": {"cuont": 1}})"), R"(a.json: tree: unknown key "cuont"; did you mean "count"?)");
  EXPECT_EQ(error_reading(R"({"tree": {"size_m": 5}})"), "a.json: tree.size_m: expected a number from 0 to 4, found 5");
  EXPECT_THAT(error_reading(R"({"tree": {"count": 1.5}})"), HasSubstr("a whole number from 1 to 9"));
  EXPECT_THAT(error_reading(R"({"tree": {"bark": "x"}})"), HasSubstr("use one of rough, smooth"));
  EXPECT_THAT(error_reading("{\n\"tree\": {"), HasSubstr("line 2"));
  EXPECT_THAT(error_reading(R"({"tree": {"count": 1, "count": 2}})"), HasSubstr("twice"));
  EXPECT_THAT(error_reading(std::string(1000, '[')), HasSubstr("nested"));
}

TEST(Random, AStreamDoesNotDependOnEarlierDraws) {
  Random used(7);
  used.bits();
  EXPECT_EQ(used.stream(3).bits(), Random(7).stream(3).bits());
  EXPECT_NE(used.stream(3).bits(), used.stream(4).bits());
}

TEST(Digest, TellsWhereOneValueEnds) {
  EXPECT_NE(digest_of(std::string("ab"), std::string("c")), digest_of(std::string("a"), std::string("bc")));
}

TEST(Cache, MakesAValueOnceAndAgainWhenItsEntryIsDamaged) {
  const TempFolder folder;
  const std::vector<std::string> value{"oak", std::string(5000, 'x')};
  int made = 0;
  const auto get = [&] {
    return Cache(folder.path()).get("words", digest_of(1), [&] {
      ++made;
      return std::vector(value);
    });
  };
  EXPECT_EQ(get(), value);
  EXPECT_EQ(get(), value);
  EXPECT_EQ(made, 1);

  const std::filesystem::path entry = *std::filesystem::directory_iterator(folder.path() / "words");
  std::string bytes = read_file(entry);
  bytes.back() ^= 1;
  write_file(entry, bytes);
  EXPECT_EQ(get(), value);
  EXPECT_EQ(made, 2);
}

}  // namespace
}  // namespace forestlod
