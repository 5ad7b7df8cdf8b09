#include "components/xbgas/lru_nlb.h"

#include <gtest/gtest.h>

#include <list>
#include <random>

namespace farside {
namespace {

TEST(LruNlb, ReplacesTheNamespaceLookedUpLongestAgo) {
  Config config(Config::Values{{"nlb.entries", "2"}});
  Timeline timeline({.length = 1, .lead = never, .limit = never});
  StatRegistry registry;
  LruNlb nlb(LruNlb::Settings{{config}}, {0, Clock{1'000'000'000}, timeline, registry});
  nlb.fill(10, 1);
  nlb.fill(20, 2);
  EXPECT_EQ(nlb.lookup(10), 1);
  nlb.fill(30, 3);
  EXPECT_EQ(nlb.lookup(20), std::nullopt);
  EXPECT_EQ(nlb.lookup(10), 1);
  nlb.invalidate(10);
  EXPECT_EQ(nlb.lookup(10), std::nullopt);
  EXPECT_EQ(nlb.lookup(30), 3);
}

TEST(LruNlb, AgreesWithAListInOrderOfUse) {
  constexpr std::size_t entries = 8;
  Config config(Config::Values{{"nlb.entries", std::to_string(entries)}});
  Timeline timeline({.length = 1, .lead = never, .limit = never});
  StatRegistry registry;
  LruNlb nlb(LruNlb::Settings{{config}}, {0, Clock{1'000'000'000}, timeline, registry});
  std::list<NodeId> newest_first;
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int step = 0; step < 20'000; ++step) {
    const auto id = static_cast<NodeId>(random() % (2 * entries));
    const bool held = newest_first.remove(id) != 0;
    if (random() % 8 == 0) {
      nlb.invalidate(id);
      continue;
    }
    ASSERT_EQ(nlb.lookup(id), held ? std::optional(id) : std::nullopt) << step;
    if (!held) nlb.fill(id, id);
    newest_first.push_front(id);
    if (newest_first.size() > entries) newest_first.pop_back();
  }
  EXPECT_EQ(nlb.lookup(never), std::nullopt);
}

}  // namespace
}  // namespace farside
