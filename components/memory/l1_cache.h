// A core's first-level cache, by default write-back, write-allocate and LRU. It holds tags only.
//
// A miss takes a miss slot (an MSHR) until its line arrives, and later accesses to that line wait
// for the same fill. A write of the whole line claims it from the next level instead. A store that
// cannot finish at once sits in the store buffer. Data caches are kept coherent by the SnoopBus: a
// line is either dirty in one cache or clean in any number.
//
// A write-through cache is never dirty and allocates nothing for a store. Each store stays in the
// store buffer until the next level has acknowledged it.
#pragma once

#include <random>
#include <vector>

#include "components/base/caches.h"
#include "components/base/stats.h"

namespace farside {

class SnoopBus;

struct L1Stats : Stats {
  Counter read_hits{*this, "read_hits", "accesses", "Reads whose line was present or on its way"};
  Counter read_misses{*this, "read_misses", "accesses", "Reads that fetched their line"};
};

struct L1DataStats : Stats {
  Counter write_hits{*this, "write_hits", "accesses",
                     "Writes whose line was present or on its way"};
  Counter write_misses{*this, "write_misses", "accesses",
                       "Writes whose line was absent, or had to be taken from another core"};
  Counter writebacks{*this, "writebacks", "lines", "Dirty lines written to the next level"};
  Counter invalidations{*this, "invalidations", "lines",
                        "Lines lost to another core, the vector unit or the NIC"};
};

class L1Cache final : public Cache, private MemoryClient {
 public:
  struct Shape {
    std::string_view name;
    Bytes size;
    std::uint64_t ways;
    Bytes line;
    Cycle latency;
    std::uint64_t miss_slots;
    std::uint64_t store_buffer;  // Zero for an instruction cache.
    Cycle miss_latency = 0;
    bool random_victims = false;
    bool writes_through = false;
    Bytes line_below = line;  // A longer one is asked for whole, and the rest of it dropped.
  };

  L1Cache(const Shape& shape, CoreId core, SnoopBus& bus, StatRegistry& registry);

  CacheLine* probe(Address physical, Cycle now) override;
  void count_hits(std::uint64_t reads, std::uint64_t writes) override;
  Outcome access(Address physical, bool write, Cycle now) override {
    return access(physical, write, false, now);
  }
  Outcome overwrite(Address physical, Cycle now) override {
    return access(physical, true, true, now);
  }
  Cycle drained() const override;
  void clear_set(Address physical, Cycle now) override;
  void clear(Cycle now) override;
  void report_to(MemoryClient& client) override { client_ = &client; }

  bool holds(Address physical) { return find(physical) != nullptr; }
  // Another unit is about to access the line.
  void snoop(Address physical, bool write, Cycle now);

 private:
  using Line = CacheLine;

  void completed(std::uint32_t token, Cycle cycle) override;
  Outcome access(Address physical, bool write, bool whole_line, Cycle now);
  Line* set_of(Address physical);
  Line* find(Address physical);
  void use(Line& entry, bool write, Cycle now);
  Line& victim(Address physical);
  void evict(Line& entry, Cycle now);
  void write_back(Line& entry, Cycle now);
  Outcome write_through(Address physical, bool whole_line, Cycle now);

  std::uint64_t ways_;
  std::uint64_t set_mask_;
  unsigned line_shift_;
  Bytes line_below_;
  Cycle miss_latency_;
  bool random_victims_, writes_through_;
  std::minstd_rand random_;
  std::vector<Cycle> miss_slots_;  // When each is free.
  std::vector<Address> missing_;   // The line that each slot last asked for.
  std::vector<Cycle> store_buffer_;
  SnoopBus& bus_;
  MemoryClient* client_ = nullptr;
  L1Stats stats_;
  L1DataStats data_stats_;
};

}  // namespace farside
