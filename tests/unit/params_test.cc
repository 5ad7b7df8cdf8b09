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
  EXPECT_EQ(parse_quantity(Quantity::bandwidth, "100 Gbps"), 12'500'000'000);
  EXPECT_EQ(parse_quantity(Quantity::bandwidth, "8GBps"), 8'000'000'000);
  EXPECT_EQ(parse_quantity(Quantity::size, "32b"), 4);
  EXPECT_EQ(parse_quantity(Quantity::size, "16\u00a0KB"), 16000);
  EXPECT_EQ(parse_quantity(Quantity::frequency, "500 mhz"), 500'000'000);
  EXPECT_EQ(parse_quantity(Quantity::time, "0"), 0);
  EXPECT_EQ(parse_quantity(Quantity::time, "1.5us"), 1'500'000);
  EXPECT_EQ(parse_quantity(Quantity::count, "1e6"), 1'000'000);
  EXPECT_EQ(parse_quantity(Quantity::count, "18446744073709551615"), never);
}

TEST(Quantity, RefusesWhatItWouldHaveToGuess) {
  for (const char* text : {"", "16", "16K", "16kb", "-1B", "0.5B", "1,000B", "nanB", "1e30B"}) {
    EXPECT_THROW(parse_quantity(Quantity::size, text), InputError) << text;
  }
  EXPECT_THROW(parse_quantity(Quantity::size, "16mB"), InputError);
  EXPECT_THROW(parse_quantity(Quantity::time, "10Ms"), InputError);
  EXPECT_THROW(parse_quantity(Quantity::frequency, "500mHz"), InputError);
  EXPECT_THROW(parse_quantity(Quantity::bandwidth, "8gb/s"), InputError);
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

struct Chain : Params {
  bool a = flag("a", "");
  std::uint64_t b = count("b", "0", {}, "", "a=on");
  bool c = flag("c", "", "b>1");
  bool d = flag("d", "", "c=on or b>4");
};

TEST(Params, NamesTheOutermostNeedThatIsNotMet) {
  const auto unmet = [](const char* key, Config::Values values) {
    Config config(std::move(values));
    [[maybe_unused]] const Chain chain{{config}};
    return config.unmet_need(config.resolved().at(key));
  };
  EXPECT_EQ(unmet("a", {}), "");
  EXPECT_EQ(unmet("c", {{"b", "2"}}), "a=on");
  EXPECT_EQ(unmet("c", {{"a", "yes"}, {"b", "1"}}), "b>1");
  EXPECT_EQ(unmet("c", {{"a", "yes"}, {"b", "2"}}), "");
  EXPECT_EQ(unmet("d", {{"a", "yes"}, {"b", "2"}}), "c=on or b>4");
  EXPECT_EQ(unmet("d", {{"a", "yes"}, {"b", "5"}}), "");
}

}  // namespace
}  // namespace farside
