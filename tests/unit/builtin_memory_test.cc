// Scenarios worked out on paper. The L2 has eight sets of two ways, and takes 20 cycles for a hit.
// The core and DRAM both run at 1 GHz. DRAM takes 22 on an open row, and 39 with none open.
#include "components/memory/builtin_memory.h"

#include <gtest/gtest.h>

#include <map>

namespace farside {
namespace {

constexpr Address same_set = 8 * 64, bank_1 = 8192, next_row = 16 * 8192;
constexpr Cycle miss = 20 + 39 + 20;

// Clang misjudges access to Params when these settings are built directly.
struct Reader : Params {
  BuiltinMemory::Settings settings = nested<BuiltinMemory::Settings>();
};

class L2 final : private MemoryClient {
 public:
  explicit L2(const std::string& fast_forward = "off")
      : config_({{"dram.clock", "1GHz"},
                 {"dram.bandwidth", "16GB/s"},
                 {"l2.size", "1KiB"},
                 {"l2.ways", "2"},
                 {"core.fast_forward", fast_forward}}) {}

  Cycle read(Address line, Cycle cycle, std::uint32_t token = 0) {
    return memory_.access({line, false, cycle, this, token});
  }
  Cycle write(Address line, Cycle cycle, bool whole_line = false) {
    return memory_.access({line, true, cycle, this, 0, whole_line});
  }
  void begin_timing() { memory_.begin_timing(); }
  // When each request that was `unknown` ends, by token.
  std::map<std::uint32_t, Cycle> answers() {
    timeline_.run();
    return answers_;
  }
  std::uint64_t count(std::string_view name) const {
    return *std::ranges::find(stats_[0]->entries(), name, [](const Stats::Entry& entry) {
              return entry.declared.name;
            })->counter;
  }

 private:
  void completed(std::uint32_t token, Cycle cycle) override { answers_[token] = cycle; }

  Config config_;
  StatRegistry stats_;
  Timeline timeline_{{.length = 10'000, .lead = never, .limit = never}};
  BuiltinMemory memory_{Reader{{config_}}.settings, {0, Clock{1'000'000'000}, timeline_, stats_}};
  std::map<std::uint32_t, Cycle> answers_;
};

TEST(L2, AMissLooksUpFetchesAndThenTakesAHitsTime) {
  L2 l2;
  EXPECT_EQ(l2.read(0, 0), miss);
  EXPECT_EQ(l2.read(0, 100), 100 + 20);
  EXPECT_EQ(l2.write(bank_1, 200), 200 + miss);
}

TEST(L2, AWriteOfAWholeLineFetchesNothing) {
  L2 l2;
  EXPECT_EQ(l2.write(0, 0, true), 20 + 1 + 20);
  EXPECT_EQ(l2.read(0, 100), 100 + 20);
  EXPECT_EQ(l2.count("reads"), 0);
}

TEST(L2, AccessesToOneLineTakeTurns) {
  L2 l2;
  l2.read(0, 0);
  l2.read(64, 0);
  EXPECT_EQ(l2.read(0, 200), 220);
  EXPECT_EQ(l2.read(64, 200), 220);
  EXPECT_EQ(l2.write(0, 215), 220 + 16);
  EXPECT_EQ(l2.read(64, 217), 217 + 20);
}

TEST(L2, WritesMergeWhileTheirLineIsFetched) {
  L2 l2;
  EXPECT_EQ(l2.write(0, 0), miss);
  EXPECT_EQ(l2.write(0, miss - 21), miss);
  EXPECT_EQ(l2.write(0, miss - 20), miss + 16);
}

TEST(L2, ReplacesTheLeastRecentlyUsedLine) {
  L2 l2;
  l2.read(0, 0);
  l2.read(same_set, 100);
  l2.read(0, 200);
  l2.read(2 * same_set, 300);
  EXPECT_EQ(l2.read(0, 400), 420);
  EXPECT_EQ(l2.read(same_set, 500), 520 + 22 + 20);
}

TEST(L2, ADirtyVictimDoesNotDelayItsFill) {
  L2 l2;
  l2.write(0, 0);
  l2.read(same_set, 100);
  EXPECT_EQ(l2.read(2 * same_set, 200), 220 + 22 + 20);
  EXPECT_EQ(l2.count("writes"), 1);
}

// The first row stays open for 39, and takes 17 to close.
TEST(L2, AMissThatQueuesInDramIsAnsweredLaterWithThoseBehindIt) {
  L2 l2;
  l2.read(0, 0);
  EXPECT_EQ(l2.read(next_row, 0, 1), unknown);
  EXPECT_EQ(l2.read(next_row, 5, 2), unknown);
  const std::map<std::uint32_t, Cycle> expected{{1, 39 + 17 + miss}, {2, 39 + 17 + miss + 16}};
  EXPECT_EQ(l2.answers(), expected);
  EXPECT_EQ(l2.read(next_row, 300), 320);
}

TEST(L2, FastForwardingKeepsTheTagsAndLeavesDramAlone) {
  L2 l2("on");
  for (const Address line : {Address{0}, same_set, 2 * same_set}) EXPECT_EQ(l2.write(line, 0), 20);
  l2.begin_timing();
  EXPECT_EQ(l2.read(2 * same_set, 100), 120);
  EXPECT_EQ(l2.read(0, 200), 200 + miss);
  EXPECT_EQ(l2.count("writes"), 1);
}

}  // namespace
}  // namespace farside
