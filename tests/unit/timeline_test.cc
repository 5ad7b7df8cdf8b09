#include "components/base/timeline.h"

#include <gtest/gtest.h>

#include <vector>

#include "components/base/timing_wheel.h"

namespace farside {
namespace {

struct Log {
  void note(std::uint64_t label) { labels.push_back(label); }
  std::vector<std::uint64_t> labels;
};

using Labels = std::vector<std::uint64_t>;

TEST(Timeline, OrdersEventsByTimeThenUnitThenSequence) {
  Timeline timeline({.exact = 64, .quantum = 64, .limit = never});
  Log log;
  timeline.at<&Log::note>(9, Unit::core, &log, 4);
  timeline.at<&Log::note>(9, Unit::nic, &log, 2);
  timeline.at<&Log::note>(9, Unit::nic, &log, 3);
  timeline.at<&Log::note>(8, Unit::core, &log, 1);
  timeline.run();
  EXPECT_EQ(log.labels, (Labels{1, 2, 3, 4}));
}

TEST(Timeline, AStepEndsAtTheSharedBoundary) {
  Timeline timeline({.exact = 64, .quantum = 64, .limit = never});
  Log log;
  timeline.at<&Log::note>(63, Unit::nic, &log, 63);
  timeline.at<&Log::note>(64, Unit::nic, &log, 64);
  timeline.run();
  EXPECT_EQ(log.labels, Labels{63});
  EXPECT_EQ(timeline.next_activation(), 64);
}

TEST(Timeline, NothingRunsAheadOfTheEngineWhileAReplyIsDue) {
  Timeline timeline({.exact = 64, .quantum = 64, .limit = never});
  Log log;
  timeline.at<&Log::note>(5, Unit::nic, &log, 5);
  timeline.expect_reply();
  timeline.run();
  EXPECT_TRUE(log.labels.empty());
  EXPECT_EQ(timeline.next_activation(), 5);
}

TEST(Timeline, StepsGrowWithQuietAndShrinkAtOnce) {
  Timeline timeline({.exact = 64, .quantum = 16384, .limit = never});
  timeline.enter(256 * 1024);
  timeline.run();
  EXPECT_EQ(timeline.hart_limit(), 256 * 1024 + 1024);  // 1/256 of the quiet time.
  timeline.stay_exact();
  EXPECT_EQ(timeline.hart_limit(), 256 * 1024 + 64);
}

TEST(TimingWheel, KeepsNearAndDistantItemsOfOneTickInOrder) {
  TimingWheel<int> wheel;
  wheel.push(1'000'000, 1);
  wheel.push(999'999, 0);
  EXPECT_EQ(wheel.take(), std::vector{0});
  wheel.push(1'000'000, 2);
  EXPECT_EQ(wheel.next(), 1'000'000);
  EXPECT_EQ(wheel.take(), (std::vector{1, 2}));
  EXPECT_EQ(wheel.next(), never);
}

}  // namespace
}  // namespace farside
