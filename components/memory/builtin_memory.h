// The fast model of everything below the L1s: a write-back LRU L2 of tags over the DRAM. As in
// memHierarchy:
//
//   - A miss writes its victim back, fetches the line unless all of it is being written, and then
//     takes a hit's time.
//   - Accesses to one line take turns, except for writes that merge while it is being fetched.
//
// A request's time is known at once unless its line is queued in the DRAM controller. It then waits
// in a miss status holding register (MSHR), of which there are as many as needed.
#pragma once

#include <vector>

#include "components/base/slot_pool.h"
#include "components/base/wiring.h"
#include "components/memory/dram/dram.h"
#include "components/memory/l2_tags.h"

namespace farside {

struct L2Stats : Stats {
  Counter hits{*this, "hits", "accesses", "Line present or on its way (builtin memory)"};
  Counter misses{*this, "misses", "accesses", "Line absent (builtin memory)"};
};

class BuiltinMemory final : public MemoryPort, private DramListener {
 public:
  struct Settings : Params {
    L2Params l2 = nested<L2Params>();
    DramParams dram = nested<DramParams>();
    bool fast_forward = nested<TimingMode>().fast_forward;
  };

  static std::vector<Statistic> statistics() {
    return declarations_of(L2Stats{{"l2"}}, DramStats{{"dram"}});
  }

  BuiltinMemory(const Settings& settings, const NodeContext& node);

  Cycle access(const MemoryRequest& request) override;
  void begin_timing() override { fast_forward_ = false; }
  void reset_dram(Cycle now) override;

 private:
  using Way = L2Tags::Way;

  struct Mshr {
    MemoryRequest miss;
    std::vector<MemoryRequest> later;
  };

  // Of a hit's latency, the part that other accesses to the line can overlap: a cycle to the cache,
  // one to be picked up, one back, and the last of the access itself.
  static constexpr Cycle overlapped = 4;
  static constexpr Cycle long_ago = (1 << 24) - 1;
  static constexpr std::uint64_t write_back = never;  // The DRAM's token for what nobody awaits.

  Cycle take_turn(Way& way, const MemoryRequest& request) const;
  Cycle fill(const MemoryRequest& request, const Way& victim);
  Cycle end_of_miss(Picoseconds fetched) const { return fetched / clock_.period() + latency_; }
  void scheduled(std::uint64_t token, Picoseconds done) override;
  void answer(const MemoryRequest& request, Cycle cycle);
  void deliver(std::uint64_t slot);
  void watch_dram();
  void advance_dram(std::uint64_t /*unused*/);

  Cycle latency_;
  bool fast_forward_;
  Clock clock_;
  Timeline& timeline_;
  L2Tags tags_;
  Dram dram_;
  Cycle next_advance_ = never;
  SlotPool<Mshr> mshrs_;
  SlotPool<MemoryRequest> answers_;
  L2Stats stats_{{"l2"}};
};

}  // namespace farside
