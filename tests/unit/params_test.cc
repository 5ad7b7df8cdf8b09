#include "components/base/params.h"

#include <gtest/gtest.h>

#include "components/base/text.h"

namespace farside {
namespace {

TEST(Quantity, ReadsValuesAsPeopleTypeThemWithTheMeaningThatSstGives) {
  EXPECT_EQ(parse_quantity(Quantity::size, "16KiB"), 16384);
  EXPECT_EQ(parse_quantity(Quantity::size, " 16 kB "), 16000);
  EXPECT_EQ(parse_quantity(Quantity::size, "0.5MiB"), 524288);
  EXPECT_EQ(parse_quantity(Quantity::frequency, "2 ghz"), 2'000'000'000);
  EXPECT_EQ(parse_quantity(Quantity::bandwidth, "19.2GB/s"), 19'200'000'000);
  EXPECT_EQ(parse_quantity(Quantity::bandwidth, "100Gb/s"), 12'500'000'000);
  EXPECT_EQ(parse_quantity(Quantity::time, "1.5us"), 1'500'000);
  EXPECT_EQ(parse_quantity(Quantity::count, "1e6"), 1'000'000);
  EXPECT_EQ(parse_quantity(Quantity::count, "18446744073709551615"), never);
}

TEST(Quantity, RefusesWhatItWouldHaveToGuess) {
  for (const char* text : {"", "16", "16K", "16kb", "-1B", "0.5B", "1,000B", "nanB", "1e30B"}) {
    EXPECT_THROW(parse_quantity(Quantity::size, text), InputError) << text;
  }
}

TEST(Quantity, WritesOneSpellingThatReadsBack) {
  EXPECT_EQ(format_quantity(Quantity::size, 524288), "512KiB");
  EXPECT_EQ(format_quantity(Quantity::bandwidth, 19'200'000'000), "19200MB/s");
  EXPECT_EQ(format_quantity(Quantity::time, 0), "0ps");
}

struct Sample : Params {
  std::uint64_t ways = count("sample.ways", "4", {1, 16, true}, "");
  bool on = flag("sample.on", "");
};

TEST(Params, TakesGivenValuesOverDefaults) {
  Config config(Config::Values{{"sample.on", "True"}});
  const Sample sample{{config}};
  EXPECT_EQ(sample.ways, 4);
  EXPECT_TRUE(sample.on);
  EXPECT_EQ(config.resolved().at("sample.on").text, "on");
}

TEST(Params, ChecksBothEndsOfARangeAndPowersOfTwo) {
  for (const char* text : {"0", "3", "32"}) {
    Config config(Config::Values{{"sample.ways", text}});
    EXPECT_THROW(Sample{{config}}, InputError) << text;
  }
}

}  // namespace
}  // namespace farside
