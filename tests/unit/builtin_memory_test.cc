// Scenarios worked out on paper. The core and DRAM both run at 1 GHz, the bus takes 4 ns for a
// line, and a bank takes 10 ns on its open row, 21 ns with none open and 33 ns to change rows.
#include "components/memory/builtin_memory.h"

#include <gtest/gtest.h>

namespace farside {
namespace {

constexpr Address row = 1024, bank_1 = row, bank_2 = 2 * row, next_row = 4 * row;

Config settings() {
  return Config({{"dram.clock", "1GHz"},
                 {"dram.cas", "10"},
                 {"dram.rcd", "11"},
                 {"dram.rp", "12"},
                 {"dram.banks", "4"},
                 {"dram.row", "1KiB"},
                 {"dram.bandwidth", "16GB/s"},
                 {"l2.size", "1KiB"},
                 {"l2.ways", "2"}});
}

// Clang misjudges access to Params when these settings are built directly.
struct Reader : Params {
  BuiltinMemory::Settings settings = nested<BuiltinMemory::Settings>();
};

BuiltinMemory::Settings settings_of(Config& config) { return Reader{{config}}.settings; }

class DramTest : public testing::Test {
 protected:
  std::uint64_t read(Address line, std::uint64_t ns) {
    return dram_.access(line, false, ns * 1000) / 1000;
  }

 private:
  Config config_ = settings();
  StatRegistry stats_;
  Dram dram_{settings_of(config_).dram, 64, stats_};
};

TEST_F(DramTest, LatencyDependsOnTheOpenRow) {
  EXPECT_EQ(read(0, 0), 4 + 21);
  EXPECT_EQ(read(64, 100), 104 + 10);
  EXPECT_EQ(read(next_row, 200), 204 + 33);
}

TEST_F(DramTest, ARequestStartsInTheNextSlot) {
  EXPECT_EQ(read(0, 3), 4 + 21);
  EXPECT_EQ(read(bank_1, 104), 108 + 21);
}

TEST_F(DramTest, BanksOverlapAtTheRateOfTheBus) {
  EXPECT_EQ(read(0, 0), 4 + 21);
  EXPECT_EQ(read(bank_1, 0), 8 + 21);
  EXPECT_EQ(read(bank_2, 0), 12 + 21);
}

TEST_F(DramTest, ARequestForABusyBankHoldsUpTheRest) {
  EXPECT_EQ(read(0, 0), 25);
  EXPECT_EQ(read(64, 0), 28 + 10);
  EXPECT_EQ(read(bank_1, 0), 32 + 21);
}

// A hart that runs ahead asks before the NIC does, though for a later time.
TEST_F(DramTest, AnEarlierRequestDoesNotWaitForALaterOne) {
  EXPECT_EQ(read(0, 1000), 1004 + 21);
  EXPECT_EQ(read(64, 0), 4 + 10);
  EXPECT_EQ(read(128, 0), 16 + 10);
}

// Eight sets of two ways, and 20 cycles for a hit.
class L2Test : public testing::Test {
 protected:
  static constexpr Address same_set = 8 * 64;

  Cycle read(Address line, Cycle cycle) { return memory_.access({line, false, cycle}); }
  Cycle write(Address line, Cycle cycle) { return memory_.access({line, true, cycle}); }

 private:
  Config config_ = settings();
  StatRegistry stats_;
  Timeline timeline_{{1, 1, never}};
  BuiltinMemory memory_{settings_of(config_), {0, Clock{1'000'000'000}, timeline_, stats_}};
};

TEST_F(L2Test, AMissLooksUpFetchesAndThenTakesAHitsTime) {
  EXPECT_EQ(read(0, 0), 20 + 4 + 21 + 20);
  EXPECT_EQ(read(0, 100), 100 + 20);
  EXPECT_EQ(write(bank_1, 200), 220 + 4 + 21 + 20);
}

TEST_F(L2Test, AccessesToOneLineTakeTurns) {
  read(0, 0);
  read(64, 0);
  EXPECT_EQ(read(0, 200), 220);
  EXPECT_EQ(read(64, 200), 220);
  EXPECT_EQ(write(0, 215), 220 + 16);
  EXPECT_EQ(read(64, 217), 217 + 20);
}

TEST_F(L2Test, WritesMergeWhileTheirLineIsFetched) {
  EXPECT_EQ(write(0, 0), 65);
  EXPECT_EQ(write(0, 44), 65);
  EXPECT_EQ(write(0, 45), 65 + 16);
}

TEST_F(L2Test, ReplacesTheLeastRecentlyUsedLine) {
  read(0, 0);
  read(same_set, 100);
  read(0, 200);
  read(2 * same_set, 300);
  EXPECT_EQ(read(0, 400), 420);
  EXPECT_EQ(read(same_set, 500), 520 + 4 + 10 + 20);
}

TEST_F(L2Test, ADirtyVictimIsWrittenBeforeTheFetch) {
  write(0, 0);
  read(same_set, 100);
  // The write has bank 0 from 224 to 234, so the read starts in the slot at 236 and changes rows.
  EXPECT_EQ(read(next_row, 200), 236 + 33 + 20);
}

}  // namespace
}  // namespace farside
