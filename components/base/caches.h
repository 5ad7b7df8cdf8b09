// How cores and devices reach memory: private L1s and a coherent door past them.
#pragma once

#include <cstdint>

#include "components/base/line_index.h"
#include "components/base/memory_port.h"

namespace farside {

class Cache {
 public:
  enum class Refusal : std::uint8_t { none, miss_slots, store_buffer };

  struct Outcome {
    // Accepted: when the line is here, perhaps `unknown | token`. Refused: when to try again.
    Cycle cycle;
    Refusal refusal = Refusal::none;
  };

  Cache(Bytes size, Bytes line_size, Cycle hit_latency)
      : hits(size / line_size, line_size), line(line_size), latency(hit_latency) {}
  virtual ~Cache() = default;

  // The line, if a read of it hits. It is then stamped and entered in `hits`, but not counted.
  virtual CacheLine* probe(Address physical, Cycle now) = 0;
  // Counts hits found through `hits` or probe().
  virtual void count_hits(std::uint64_t reads, std::uint64_t writes) = 0;
  // Makes and counts any access within one line.
  virtual Outcome access(Address physical, bool write, Cycle now) = 0;
  // The same for a write of the whole line, which fetches nothing if it misses.
  virtual Outcome overwrite(Address physical, Cycle now) = 0;
  // When every miss and buffered store so far is done, perhaps `unknown`.
  virtual Cycle drained() const = 0;
  // Evict every line of the set that holds `physical`, or of the whole cache.
  virtual void clear_set(Address physical, Cycle now) = 0;
  virtual void clear(Cycle now) = 0;
  // Who hears of each `unknown | token` once its time is known.
  virtual void report_to(MemoryClient& client) = 0;

  LineIndex hits;
  const Bytes line;
  const Cycle latency;
};

// The memory port for units without an L1: each access first snoops the cores' data caches.
using CoherentPort = MemoryPort;

}  // namespace farside
