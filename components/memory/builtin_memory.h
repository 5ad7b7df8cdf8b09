// The fast model of everything below the L1s: a write-back LRU L2 of tags over banked DRAM.
// Every request completes at once. As in memHierarchy:
//
//   - A miss writes its victim back, fetches the line, even for a write, and then takes a hit's
//   time.
//   - Accesses to one line take turns, except for writes that merge while it is being fetched.
#pragma once

#include <memory>
#include <vector>

#include "components/base/wiring.h"
#include "components/memory/dram.h"

namespace farside {

struct L2Stats : Stats {
  Counter hits{*this, "hits", "accesses", "Line present or on its way (builtin memory)"};
  Counter misses{*this, "misses", "accesses", "Line fetched from DRAM (builtin memory)"};
};

class BuiltinMemory final : public MemoryPort {
 public:
  struct Settings : Params {
    Bytes line = nested<MemoryShape>().line;
    Bytes capacity = nested<L2Shape>().capacity;
    std::uint64_t ways = nested<L2Shape>().ways;
    Cycle latency =
        cycles("l2.latency", "20", {4, 100'000}, "From an L1 miss to a hit's data (an assumption)");
    DramParams dram = nested<DramParams>();
  };

  static std::vector<Statistic> statistics() {
    return declarations_of(L2Stats{{"l2"}}, DramStats{{"dram"}});
  }

  BuiltinMemory(const Settings& settings, const NodeContext& node);

  Cycle access(const MemoryRequest& request) override;

 private:
  struct Way {
    std::uint64_t tag : 39;  // The line's number plus one, so that zero is empty.
    bool dirty : 1;
    Cycle since_fetch : 24;  // From the end of the miss to `done`, saturating.
    Cycle done;              // Of its latest access.
  };

  // Consecutive sets. Each keeps its ways from the most to the least recently used. The first ways
  // lie together, since a program that is smaller than the cache has no use for the others.
  struct Block {
    std::vector<Way> newest, older;  // Each is allocated on first use.
  };

  // Of a hit's latency, the part that other accesses to the line can overlap: a cycle to the cache,
  // one to be picked up, one back, and the last of the access itself.
  static constexpr Cycle overlapped = 4;
  static constexpr Cycle long_ago = (1 << 24) - 1;

  static constexpr std::uint64_t sets_in_block = 64;

  Way promote(Block& block, std::uint64_t set, std::uint64_t tag);
  Way fetch(Address line, const Way& victim, Cycle looked_up);

  Settings settings_;
  Clock clock_;
  std::uint64_t sets_;
  unsigned line_shift_;
  std::vector<Block> blocks_;
  Dram dram_;
  L2Stats stats_{{"l2"}};
};

}  // namespace farside
