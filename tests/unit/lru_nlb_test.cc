#include "components/xbgas/lru_nlb.h"

#include <gtest/gtest.h>

namespace farside {
namespace {

TEST(LruNlb, ReplacesTheNamespaceLookedUpLongestAgo) {
  Config config(Config::Values{{"nlb.entries", "2"}});
  Timeline timeline({.exact = 1, .quantum = 1, .limit = never});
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

}  // namespace
}  // namespace farside
