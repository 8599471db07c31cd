#include "core/base/csv.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/base/numerals.hpp"
#include "tests/support/files.hpp"

namespace forestlod {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Csv, QuotesHoldSeparatorsLinesAndQuotes) {
  EXPECT_THAT(read_csv("a,\"b,\n\"\"c\"\"\", 12\" wide \r\n\r\n,,\rd,", "t"),
              ElementsAre(ElementsAre("a", "b,\n\"c\"", "12\" wide"), ElementsAre("d", "")));
}

TEST(Csv, AStrayQuoteSwallowsNoRows) {
  EXPECT_THAT(input_error_of([] { read_csv("a\n\"b\nc\n", "t"); }), HasSubstr("t: line 2: a quote opens"));
  EXPECT_THAT(input_error_of([] { read_csv("a\n\"b\nc\n\"d\"\n", "t"); }), HasSubstr("t: line 2: a quote opens"));
}

RC_GTEST_PROP(Csv, ReadsWhatItWrites, (const std::string& first, const std::string& second)) {
  const std::vector<std::string> row{"a" + first, "b" + second};
  RC_ASSERT(read_csv(csv_text(row[0]) + "," + csv_text(row[1]) + "\n", "t") ==
            std::vector<std::vector<std::string>>{row});
}

TEST(Numerals, FollowTheDecimalMark) {
  for (const char* text : {"-4308708.095", "-4,308,708.095", "\u22124 308 708.095", "-4'308'708.095", "-4.308708095e6"})
    EXPECT_EQ(parse_numeral(text, '.'), -4308708.095) << text;
  for (const char* text : {"4308708,095", "+4.308.708,095", "4\u00A0308\u00A0708,095", "4,308708095E+06"})
    EXPECT_EQ(parse_numeral(text, ','), 4308708.095) << text;
  for (const char* text : {"", "-", "1,5", "12,34.5", "0,123", "1.2.3", "1 2", "inf", "nan", "1e999", "3 m", "--1"})
    EXPECT_EQ(parse_numeral(text, '.'), std::nullopt) << text;
  EXPECT_EQ(decimal_mark_of("1,234"), std::nullopt);
  EXPECT_EQ(decimal_mark_of("0,234"), ',');
  EXPECT_EQ(decimal_mark_of("1,234,567"), '.');
}

}  // namespace
}  // namespace forestlod
