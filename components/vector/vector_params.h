// The vector unit's parameters and statistics. The defaults are those of Ara2's RTL behind CVA6.
#pragma once

#include <array>

#include "components/base/params.h"
#include "components/base/stats.h"

namespace farside {

struct VectorParams : Params {
  enum class Translation : std::uint8_t { shared, own };
  enum class Invalidation : std::uint8_t { line, set };

  std::uint64_t lanes = count("vector.lanes", "2", {1, 1024, true},
                              "Lanes, each of which takes 64 bits a cycle", if_timed);
  std::uint64_t dispatch_queue = count(
      "vector.dispatch_queue", "2", {1, 64},
      "Instructions that the core can issue before the unit has answered the first", if_timed);
  std::uint64_t window = count("vector.window", "8", {1, 64}, "Instructions in flight", if_timed);
  std::uint64_t queue = count("vector.queue", "4", {1, 64},
                              "Those for each of the ALU, the FPU, loads and stores", if_timed);
  Cycle floating =
      cycles("vector.latency.float", "5", {3, 1000},
             "FPU stages at 64 bits; one fewer for each halving of the width", if_timed);
  Cycle flush = cycles("vector.latency.flush", "10", {0, 1000},
                       "To clear the unit after a fault, once earlier work is done", if_timed);
  Bytes bus_per_lane = size("vector.bus_per_lane", "4B", {1, 64, true},
                            "The width of the bus to memory, for each lane", if_timed);
  std::uint64_t bursts =
      count("vector.bursts", "4", {1, 256}, "Memory requests in flight", if_timed);
  Translation translation = choice<Translation>(
      "vector.mmu", {"shared", "private"},
      "Borrow the core's MMU, or have a TLB of mmu.vector_tlb.entries and a walker", if_timed);
  Cycle translation_latency = cycles(
      "vector.latency.translation", translation == Translation::shared ? "3" : "1", {0, 1000},
      "A TLB hit: grant, look-up and reply if shared; by default 1 if private", if_timed);
  Invalidation invalidation = choice<Invalidation>(
      "vector.invalidation", {"line", "set"},
      "What a store removes from the core's L1: its lines, or as in AraOS their whole sets",
      if_timed);

  Bytes bus() const { return bus_per_lane * lanes; }
};

struct VectorStats : Stats {
  Counter instructions{*this, "instructions", "instructions",
                       "Dispatched, counting again one that resumes after a fault"};
  // In the order of Pipe.
  std::array<Counter, 4> busy{{
      {*this, "busy_alu", "cycles", "Work given to the integer ALUs"},
      {*this, "busy_fpu", "cycles", "Work given to the multipliers, dividers and FPUs"},
      {*this, "busy_slide", "cycles", "Work given to the slide unit, with reshuffles"},
      {*this, "busy_mask", "cycles", "Work that the mask unit does by itself"},
  }};
  Counter reshuffles{*this, "reshuffles", "registers", "Laid out again for another element width"};
  Counter translations{*this, "translations", "requests",
                       "Memory requests translated: one for each burst or single element"};
  Counter walk_cycles{*this, "walk_cycles", "cycles", "Waiting for translations that missed"};
  Counter faults{*this, "faults", "faults", "Accesses stopped part-way by a page fault"};
  Counter bytes_loaded{*this, "bytes_loaded", "bytes", "Requested by the program's loads"};
  Counter bytes_stored{*this, "bytes_stored", "bytes", "Requested by the program's stores"};
  Counter state_bytes{*this, "state_bytes", "bytes", "Saved and restored on context switches"};
};

}  // namespace farside
