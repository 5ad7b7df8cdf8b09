#include "components/os/gaps.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace farside {
namespace {

TEST(Gaps, FindsWhatASearchOfEveryAddressFinds) {
  constexpr Address lowest = 1, end = 400;
  Gaps gaps(lowest, end);
  std::vector<bool> used(end);
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 20000; ++round) {
    const Address begin = lowest + random() % (end - lowest);
    const Address stop = std::min(end, begin + 1 + random() % (round % 50 == 0 ? 100 : 6));
    const bool occupying = random() % 2 == 0;
    occupying ? gaps.occupy(begin, stop) : gaps.release(begin, stop);
    std::fill(used.begin() + begin, used.begin() + stop, occupying);

    const Bytes size = 1 + random() % 24, alignment = Bytes{1} << random() % 4;
    const Address top = random() % (end + 1);
    std::optional<Address> highest;
    for (Address at = alignment; at + size <= top; at += alignment) {
      if (std::count(used.begin() + at, used.begin() + at + size, true) == 0) highest = at;
    }
    ASSERT_EQ(gaps.find(size, alignment, top), highest) << "in round " << round;
  }
}

}  // namespace
}  // namespace farside
