#include "components/memory/l1_cache.h"

#include <gtest/gtest.h>

#include <vector>

#include "components/memory/snoop_bus.h"

namespace farside {
namespace {

constexpr Cycle hit = 3, below = 20;
constexpr bool reading = false, writing = true;

struct FlatMemory final : MemoryPort {
  Cycle access(const MemoryRequest& request) override {
    (request.write ? written : read).push_back(request.line);
    return request.issued + below;
  }
  std::vector<Address> written, read;
};

// Two sets of two 64-byte ways, so that lines 128 bytes apart share a set.
class L1 : public testing::Test {
 protected:
  static constexpr L1Cache::Shape shape{.name = "l1d",
                                        .size = 256,
                                        .ways = 2,
                                        .line = 64,
                                        .latency = hit,
                                        .miss_slots = 2,
                                        .store_buffer = 1};
  FlatMemory memory;
  SnoopBus bus{memory};
  StatRegistry registry;
  L1Cache cache{shape, 0, bus, registry};
};

TEST_F(L1, AMissTakesTheLookupAndTheLevelBelowAndLaterReadsShareItsFill) {
  EXPECT_EQ(cache.access(0, reading, 100).cycle, 100 + hit + below);
  EXPECT_EQ(cache.access(8, reading, 101).cycle, 100 + hit + below);
  EXPECT_FALSE(cache.probe(8, 100 + hit + below - 1));
  EXPECT_TRUE(cache.probe(8, 100 + hit + below));
}

TEST_F(L1, HalfLinesMissOneByOneAndAskForWholeOnes) {
  L1Cache::Shape halved = shape;
  halved.line = 32;
  L1Cache halves{halved, 1, bus, registry};
  EXPECT_EQ(halves.access(64, reading, 100).cycle, 100 + hit + below);
  EXPECT_EQ(halves.access(64 + 31, reading, 200).cycle, 200);
  EXPECT_EQ(halves.access(64 + 32, reading, 300).cycle, 300 + hit + below);
  EXPECT_EQ(memory.read, (std::vector<Address>{64, 64}));
}

TEST_F(L1, AThirdMissWaitsForTheFirstSlot) {
  cache.access(0, reading, 1);
  cache.access(64, reading, 2);
  const Cycle free = 1 + hit + below;
  const Cache::Outcome early = cache.access(128, reading, free - 1);
  EXPECT_EQ(early.refusal, Cache::Refusal::miss_slots);
  EXPECT_EQ(early.cycle, free);
  EXPECT_EQ(cache.access(128, reading, free).refusal, Cache::Refusal::none);
}

TEST_F(L1, AFullStoreBufferRefusesStoresButNotLoads) {
  cache.access(0, writing, 1);
  EXPECT_EQ(cache.access(8, writing, 2).refusal, Cache::Refusal::store_buffer);
  EXPECT_EQ(cache.access(64, reading, 2).refusal, Cache::Refusal::none);
}

TEST_F(L1, EvictsTheLeastRecentlyUsedLineAndWritesItBackIfDirty) {
  cache.access(0, reading, 100);
  cache.access(128, writing, 200);
  cache.access(0, reading, 300);
  cache.access(256, reading, 400);
  EXPECT_TRUE(cache.holds(0));
  EXPECT_FALSE(cache.holds(128));
  EXPECT_EQ(memory.written, std::vector<Address>{128});
}

TEST_F(L1, ADeviceReadCleansALineAndADeviceWriteTakesIt) {
  cache.access(0, writing, 100);
  bus.access({0, reading, 200});
  EXPECT_EQ(memory.written, std::vector<Address>{0});
  EXPECT_TRUE(cache.holds(0));
  bus.access({0, writing, 300});
  EXPECT_FALSE(cache.holds(0));
}

}  // namespace
}  // namespace farside
