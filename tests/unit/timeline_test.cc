#include "components/base/timeline.h"

#include <gtest/gtest.h>

#include <functional>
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
  Timeline timeline({.length = 64, .lead = never, .limit = never});
  Log log;
  timeline.at<&Log::note>(9, Unit::core, &log, 4);
  timeline.at<&Log::note>(9, Unit::nic, &log, 2);
  timeline.at<&Log::note>(9, Unit::nic, &log, 3);
  timeline.at<&Log::note>(8, Unit::core, &log, 1);
  timeline.run();
  EXPECT_EQ(log.labels, (Labels{1, 2, 3, 4}));
}

TEST(Timeline, AStepEndsAtTheSharedBoundary) {
  Timeline timeline({.length = 64, .lead = never, .limit = never});
  Log log;
  timeline.at<&Log::note>(63, Unit::nic, &log, 63);
  timeline.at<&Log::note>(64, Unit::nic, &log, 64);
  timeline.run();
  EXPECT_EQ(log.labels, Labels{63});
  EXPECT_EQ(timeline.next_activation(), 64);
}

TEST(Timeline, NothingRunsAheadOfTheEngineWhileAReplyIsDue) {
  Timeline timeline({.length = 64, .lead = never, .limit = never});
  Log log;
  timeline.at<&Log::note>(5, Unit::nic, &log, 5);
  timeline.expect_reply();
  timeline.run();
  EXPECT_TRUE(log.labels.empty());
  EXPECT_EQ(timeline.next_activation(), 5);
}

// Runs `action` as an event.
void run_as(Timeline& timeline, Cycle cycle, Unit unit, std::function<void()> action) {
  struct Caller {
    void call(std::uint64_t /*unused*/) const { action(); }
    std::function<void()> action;
  } caller{std::move(action)};
  timeline.at<&Caller::call>(cycle, unit, &caller);
  timeline.run();
}

constexpr Unit core(unsigned id) {
  return static_cast<Unit>(static_cast<unsigned>(Unit::core) + id);
}

TEST(Timeline, AHartLeadsAnotherByALimitAndReachesOnlyWhatComesBeforeIt) {
  for (const auto& [other, last] : {std::pair{core(0), 99}, {core(2), 100}}) {
    Timeline timeline({.length = 1000, .lead = 16, .limit = never});
    Log log;
    timeline.at<&Log::note>(100, other, &log);
    run_as(timeline, 0, core(1), [&, last = last] {
      EXPECT_EQ(timeline.hart_limit(), 116);
      EXPECT_FALSE(timeline.reach(last + 1));
      EXPECT_TRUE(timeline.reach(last));
      EXPECT_EQ(timeline.now(), last);
    });
  }
}

TEST(Timeline, AHartsLimitFallsToAnEventThatItCauses) {
  Timeline timeline({.length = 1000, .lead = never, .limit = never});
  Log log;
  run_as(timeline, 0, Unit::core, [&] {
    const Cycle& limit = timeline.hart_limit();
    EXPECT_EQ(limit, 1000);
    timeline.at<&Log::note>(40, Unit::nic, &log);
    EXPECT_EQ(limit, 40);
  });
}

TEST(Timeline, AHartRunsAheadOfItsOwnReplyButNotOfADevices) {
  for (const auto& [asker, limit] : {std::pair{Unit::core, 64}, {Unit::nic, 1}}) {
    Timeline timeline({.length = 64, .lead = never, .limit = never});
    run_as(timeline, 0, asker, [&] { timeline.expect_reply(); });
    EXPECT_EQ(timeline.hart_limit(), limit);
  }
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
