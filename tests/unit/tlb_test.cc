#include "components/mmu/tlb.h"

#include <gtest/gtest.h>

namespace farside {
namespace {

// Uses pages 0, 1, 2, 3 and 0 again in four entries, then returns the page that a fifth displaces.
Address displaced_by(Replacement policy) {
  Tlb tlb(4, 4, policy);
  for (Address page = 0; page < 4; ++page) tlb.fill(page * page_size, 0, sv39::readable, page + 1);
  tlb.find(0)->last_use = 5;
  tlb.fill(4 * page_size, 0, sv39::readable, 6);
  Address page = 0;
  while (tlb.find(page * page_size) != nullptr) ++page;
  return page;
}

TEST(Tlb, LruDropsTheOldest) { EXPECT_EQ(displaced_by(Replacement::lru), 1); }

// The root points away from the half with pages 0 and 1, and the next bit away from page 3.
TEST(Tlb, PseudoLruFollowsItsTree) { EXPECT_EQ(displaced_by(Replacement::pseudo_lru), 2); }

TEST(Tlb, ShootingDownPartOfAHugePageDropsIt) {
  Tlb tlb(8, 2, Replacement::lru);
  tlb.fill(huge_page_size, 1, sv39::readable, 1);
  tlb.invalidate(2 * huge_page_size, 3 * huge_page_size);
  EXPECT_NE(tlb.find(2 * huge_page_size - 1), nullptr);
  tlb.invalidate(2 * huge_page_size - page_size, 2 * huge_page_size);
  EXPECT_EQ(tlb.find(huge_page_size), nullptr);
}

}  // namespace
}  // namespace farside
