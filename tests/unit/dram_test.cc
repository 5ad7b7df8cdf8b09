// Scenarios worked out on paper, and DRAMsim3's figures. In the scenarios a DRAM clock is 1 ns, a
// line takes 4 on the bus, and a request takes 1 to enter the controller. The other timings are the
// defaults: 17 each to precharge, activate and read.
#include "components/memory/dram/dram.h"

#include <gtest/gtest.h>

#include <map>

#include "components/base/text.h"
#include "tests/unit/dram_traces.h"

namespace farside {
namespace {

constexpr Address line = 64, row = 8192;
constexpr Address other_group = row, same_group = 4 * row, next_row = 16 * row;
constexpr std::uint64_t from_closed = 1 + 17 + 17 + 4, from_open = 1 + 17 + 4;

// Requests are named by their order, from 0.
class Memory final : private DramListener {
 public:
  explicit Memory(Config::Values values = {})
      : config_(with_round_figures(std::move(values))), dram_(DramParams{{config_}}, line, *this) {}

  std::uint64_t read(Address at, std::uint64_t ns = 0) { return ask(at, DramOperation::read, ns); }
  std::uint64_t write(Address at, std::uint64_t ns = 0) {
    return ask(at, DramOperation::write, ns);
  }
  std::uint64_t ask(Address at, DramOperation operation, std::uint64_t ns) {
    const Picoseconds done = dram_.access(at, operation, ns * 1000, asked_);
    if (done != never) scheduled(asked_, done);
    return asked_++;
  }

  std::uint64_t done(std::uint64_t request) {
    while (!done_.contains(request)) dram_.advance(dram_.next_decision());
    return done_[request] / 1000;
  }
  void reset(std::uint64_t ns) { dram_.reset(ns * 1000); }
  const DramStats& stats() const { return dram_.stats(); }

 private:
  static Config::Values with_round_figures(Config::Values values) {
    values.insert({{"dram.clock", "1GHz"}, {"dram.bandwidth", "16GB/s"}});
    return values;
  }
  void scheduled(std::uint64_t token, Picoseconds done) override { done_[token] = done; }

  Config config_;
  Dram dram_;
  std::uint64_t asked_ = 0;
  std::map<std::uint64_t, Picoseconds> done_;
};

TEST(Dram, LatencyDependsOnTheOpenRow) {
  Memory memory;
  EXPECT_EQ(memory.done(memory.read(0)), from_closed);
  EXPECT_EQ(memory.done(memory.read(line, 100)), 100 + from_open);
  EXPECT_EQ(memory.done(memory.read(next_row, 200)), 200 + 17 + from_closed);
}

TEST(Dram, RowHitsArePipelinedAtTheirBankGroupsRate) {
  Memory memory;
  for (Address at = 0; at < 40 * line; at += line) memory.read(at);
  EXPECT_EQ(memory.done(1), from_closed + 6);
  EXPECT_EQ(memory.done(39), from_closed + 39 * 6);
}

TEST(Dram, TwoBankGroupsFillTheBus) {
  Memory memory;
  for (Address at = 0; at < 20 * line; at += line) memory.read(at), memory.read(other_group + at);
  EXPECT_EQ(memory.done(39), from_closed + 39 * 4);
}

TEST(Dram, ARowStaysOpenForRas) {
  Memory memory;
  memory.read(0);
  EXPECT_EQ(memory.done(memory.read(next_row)), 39 + 17 + from_closed);
}

TEST(Dram, ARowClosesRtpAfterItsLastRead) {
  Memory memory;
  memory.read(0);
  memory.read(line, 100);
  EXPECT_EQ(memory.done(memory.read(next_row, 100)), 100 + 9 + 17 + from_closed);
}

TEST(Dram, ActivationsAreSpacedAndOnlyFourFitInTheWindow) {
  Memory memory(Config::Values{{"dram.rrd_s", "5"}, {"dram.rrd_l", "8"}});
  for (Address bank = 0; bank < 5; ++bank) memory.read(bank * row);
  EXPECT_EQ(memory.done(3), from_closed + 3 * 5);
  EXPECT_EQ(memory.done(4), from_closed + 26);
  memory.read(8 * row, 200);
  EXPECT_EQ(memory.done(memory.read(8 * row + same_group, 200)), 200 + from_closed + 8);
}

TEST(Dram, AnotherRankActivatesFreelyButTurnsTheBusAround) {
  Memory memory(Config::Values{{"dram.ranks", "2"}, {"dram.rrd_s", "30"}, {"dram.rrd_l", "30"}});
  memory.read(0);
  EXPECT_EQ(memory.done(memory.read(16 * row)), from_closed + 4 + 1);
}

TEST(Dram, ConsecutiveLinesUseSeparateChannels) {
  Memory memory(Config::Values{{"dram.channels", "2"}});
  memory.read(0);
  EXPECT_EQ(memory.done(memory.read(line)), from_closed);
  EXPECT_EQ(memory.done(memory.read(2 * row - line, 100)), 100 + from_open);
}

TEST(Dram, ARowHitPassesAnOlderConflict) {
  Memory memory;
  memory.read(0);
  const std::uint64_t conflict = memory.read(next_row);
  for (Address at = line; at <= 5 * line; at += line) memory.read(at, 2);
  EXPECT_EQ(memory.done(6), from_closed + 5 * 6);
  EXPECT_EQ(memory.done(conflict), 17 + 5 * 6 + 9 + 17 + from_closed);
}

TEST(Dram, RowHitsCannotStarveAConflict) {
  Memory memory;
  memory.read(0);
  const std::uint64_t conflict = memory.read(next_row);
  for (Address at = line; at < 40 * line; at += line) memory.read(at);
  const std::uint64_t hits = DramController::row_hit_cap - 1;
  EXPECT_EQ(memory.done(conflict), 17 + hits * 6 + 9 + 17 + from_closed);
}

TEST(Dram, ARefreshClosesTheRowsAndHoldsTheRank) {
  Memory memory;
  memory.read(0);
  EXPECT_EQ(memory.done(memory.read(line, 7798)), 7798 + from_open);
  // That read holds its row until 7808. Then come a precharge and the refresh.
  EXPECT_EQ(memory.done(memory.read(2 * line, 7900)), 7808 + 17 + 350 + from_closed - 1);
  EXPECT_EQ(memory.done(memory.read(3 * line, 78100)), 78000 + 350 + from_closed - 1);
}

TEST(Dram, AResetClosesTheRowsAndFallsMidwayBetweenRefreshes) {
  Memory memory;
  memory.read(0);
  memory.write(line);
  memory.reset(7000);
  EXPECT_EQ(memory.done(memory.read(line, 7900)), 7900 + from_closed);
  EXPECT_EQ(memory.done(memory.read(line, 11000)), 7000 + 3900 + 17 + 350 + from_closed - 1);
}

TEST(Dram, AFewWritesDelayNoReadAndServeTheirOwn) {
  Memory memory;
  EXPECT_EQ(memory.done(memory.write(next_row)), 1);
  EXPECT_EQ(memory.done(memory.read(0)), from_closed);
  EXPECT_EQ(memory.done(memory.read(next_row, 100)), 101);
}

// Nine writes are over an eighth of the queue. Their batch opens the row at 2 and writes at 19.
TEST(Dram, AReadAfterABatchWaitsForTheBusToTurn) {
  constexpr std::uint64_t written = 19 + 8 * 6 + 12 + 4;
  for (const auto& [address, wait] :
       {std::pair{other_group, 3}, {same_group, 9}, {next_row, 18 + 17 + 17}}) {
    Memory memory;
    for (Address at = 0; at < 9 * line; at += line) memory.write(at);
    EXPECT_EQ(memory.done(memory.read(address, 10)), written + wait + 17 + 4);
    EXPECT_EQ(memory.stats().write_batches.value(), 1);
  }
}

// The write follows the read by 17 + 4 + 1 - 12, so that their data are a clock apart.
TEST(Dram, AWriteAfterAReadWaitsForTheBusToTurn) {
  Memory memory(Config::Values{{"dram.write_queue", "1"}});
  memory.read(0);
  memory.write(line);
  EXPECT_EQ(memory.done(memory.read(2 * line, 30)), 18 + 10 + 12 + 4 + 9 + 17 + 4);
}

TEST(Dram, AFullWriteQueueHoldsUpWhatFollows) {
  Memory memory(Config::Values{{"dram.write_queue", "2"}});
  for (Address at = 0; at < 6 * next_row; at += next_row) memory.write(at);
  const std::uint64_t last = memory.ask(0, DramOperation::allocate, 0);
  // Each row takes 17 + 12 + 4 + 18 + 17. A batch starts 34 before the last one's command.
  EXPECT_EQ(memory.done(last), 19 + 2 * 68 - 34);
}

TEST(Dram, RefusesARefreshThatLeavesNoTime) {
  EXPECT_THROW(Memory(Config::Values{{"dram.refi", "600ns"}}), InputError);
}

TEST(Dram, AgreesWithDramsim3) {
  double bandwidth_errors = 0, latency_errors = 0;
  for (const dram_traces::Pattern& pattern : dram_traces::patterns) {
    SCOPED_TRACE(concat(pattern.name, ", ", pattern.in_flight, " in flight"));
    const dram_traces::Measure ours = measure(pattern), &theirs = pattern.dramsim3;
    const double bandwidth = std::abs(ours.gigabytes_a_second / theirs.gigabytes_a_second - 1);
    const double latency = std::abs(ours.latency_ns / theirs.latency_ns - 1);
    EXPECT_LT(bandwidth, 0.15);
    EXPECT_LT(latency, 0.15);
    bandwidth_errors += bandwidth;
    latency_errors += latency;
  }
  EXPECT_LT(bandwidth_errors / dram_traces::patterns.size(), 0.08);
  EXPECT_LT(latency_errors / dram_traces::patterns.size(), 0.08);
}

}  // namespace
}  // namespace farside
