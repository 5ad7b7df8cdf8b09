// Keeps a node's data caches coherent with each other and with the NIC. It sits above the memory
// port, so it works with either memory model. Lines move between caches through the level below.
#pragma once

#include <algorithm>
#include <vector>

#include "components/base/memory_geometry.h"
#include "components/memory/l1_cache.h"

namespace farside {

class SnoopBus final : public CoherentPort {
 public:
  explicit SnoopBus(MemoryPort& below) : below_(below) {}

  void attach(L1Cache& cache) { caches_.push_back(&cache); }
  MemoryPort& below() const { return below_; }

  bool held_by_another(const L1Cache& asker, Address line) const {
    return std::ranges::any_of(
        caches_, [&](L1Cache* cache) { return cache != &asker && cache->holds(line); });
  }

  void snoop(const L1Cache* asker, Address line, bool write, Cycle now) const {
    for (L1Cache* cache : caches_) {
      if (cache != asker) cache->snoop(line, write, now);
    }
  }

  Cycle access(const MemoryRequest& request) override {
    snoop(nullptr, request.line, request.write, request.issued);
    return below_.access(request);
  }

 private:
  MemoryPort& below_;
  std::vector<L1Cache*> caches_;
};

// The xBGAS paper's Table III gives the sizes and ways; load-to-use latency is CVA6's.
struct L1Params : Params {
  CacheShapes shapes = nested<CacheShapes>();
  Bytes line = shapes.line;
  Cycle miss_latency =
      cycles("l1.miss_latency", "0", {0, 1000},
             "What each L1 adds to a miss, to ask for the line and take it in", if_timed);
  bool random_victims = choice<bool>("l1.replacement", {"lru", "random"}, "In both L1s", if_timed);
  L1Cache::Shape instruction{.name = "l1i",
                             .size = shapes.l1i.size,
                             .ways = shapes.l1i.ways,
                             .line = shapes.l1i.line,
                             .latency = 1,
                             .miss_slots = 1,
                             .store_buffer = 0,
                             .miss_latency = miss_latency,
                             .random_victims = random_victims,
                             .line_below = line};
  L1Cache::Shape data{
      .name = "l1d",
      .size = shapes.l1d.size,
      .ways = shapes.l1d.ways,
      .line = line,
      .latency =
          cycles("l1d.latency", "3", {1, 1000}, "From a load that hits to its first use", if_timed),
      .miss_slots =
          count("l1d.miss_slots", "8", {1, 256}, "Misses in flight (an assumption)", if_timed),
      .store_buffer =
          count("l1d.store_buffer", "8", {1, 256},
                "Stores that can wait for their line without stalling the core", if_timed),
      .miss_latency = miss_latency,
      .random_victims = random_victims,
      .writes_through =
          choice<bool>("l1d.write", {"back", "through"},
                       "through: every store goes to the L2, and none allocates a line", if_timed)};
};

}  // namespace farside
