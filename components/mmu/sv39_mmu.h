// The MMU of a core, a vector unit or the NIC: fully associative first-level TLBs, an optional
// shared second level and walk cache, and a walker whose reads go through the requester's caches,
// one after another.
//
// A page that another core can reach, or in which another thread waits for a store, stays out of
// `data_hits`. The core then takes its slow path, which keeps the order of time.
#pragma once

#include <optional>
#include <vector>

#include "components/base/wiring.h"
#include "components/mmu/hart_window.h"
#include "components/mmu/page_sharing.h"
#include "components/mmu/tlb.h"

namespace farside {

struct TlbStats : Stats {
  Counter accesses{*this, "accesses", "lookups", "Translations asked of this TLB"};
  Counter hits{*this, "hits", "lookups", "Lookups that found their page"};
  Counter misses{*this, "misses", "lookups",
                 "Lookups that did not; a fault's retry is not counted"};
};

struct WalkerStats : Stats {
  Counter walks{*this, "walks", "walks", "Page walks, with the one that follows a fault"};
  Counter reads{*this, "reads", "entries", "Page-table entries read from the caches"};
  Counter cache_hits{*this, "cache_hits", "walks", "Walks shortened by the walk cache"};
  Counter faults{*this, "faults", "faults", "Faults that trapped to the OS and were resolved"};
  Counter fault_cycles{*this, "fault_cycles", "cycles", "Their time in the OS, added up"};
};

class Sv39Mmu final : public Mmu, private TranslationHolder, private PageSharing::User {
 public:
  // The TLB sizes are assumptions: the xBGAS paper gives none.
  struct Settings : Params {
    std::uint64_t itlb =
        count("mmu.itlb.entries", "32", {1, 4096}, "Each core's instruction TLB", if_timed);
    std::uint64_t dtlb =
        count("mmu.dtlb.entries", "32", {1, 4096}, "Each core's data TLB", if_timed);
    std::uint64_t nic_tlb = count("mmu.nic_tlb.entries", "64", {1, 4096}, "The NIC's TLB");
    std::uint64_t vector_tlb = count("mmu.vector_tlb.entries", "16", {1, 4096},
                                     "Each vector unit's TLB", "vector.mmu=private");
    std::uint64_t l2 = count("mmu.l2tlb.entries", "0", {0, 1 << 16},
                             "Each core's second-level TLB; 0 for none", if_timed);
    std::uint64_t l2_ways =
        count("mmu.l2tlb.ways", "4", {1, 1024}, "Its associativity", "mmu.l2tlb.entries>0");
    Cycle l2_latency =
        cycles("mmu.l2tlb.latency", "4", {1, 1000}, "To look it up", "mmu.l2tlb.entries>0");
    std::uint64_t walk_cache = count("mmu.walk_cache.entries", "0", {0, 1024},
                                     "Upper-level entries that each walker keeps; 0 for none");
    Replacement policy = choice<Replacement>("mmu.replacement", {"lru", "plru"},
                                             "In every TLB; plru is tree pseudo-LRU");
  };

  static std::vector<Statistic> statistics() {
    return declarations_of(TlbStats{{"itlb"}}, TlbStats{{"dtlb"}}, TlbStats{{"l2tlb"}},
                           WalkerStats{{"walker"}}, TlbStats{{"nic_tlb"}},
                           WalkerStats{{"nic_walker"}}, TlbStats{{"vector_tlb"}},
                           WalkerStats{{"vector_walker"}});
  }

  Sv39Mmu(const Settings& settings, const MmuWiring& wiring);

  bool probe(Address& address, Access access, Cycle now) override;
  void count_hits(std::uint64_t fetches, std::uint64_t data) override;
  Task<std::optional<Address>> translate(Address address, Access access,
                                         Requester& requester) override;
  void switch_thread(Reserver thread) override;
  void clear() override { invalidate(0, sv39::user_end); }

 private:
  struct Level {
    Tlb tlb;
    TlbStats stats;

    Tlb::Entry* look_up(Address address, Cycle now);
  };

  void invalidate(Address begin, Address end) override;
  void watch_stores(Address page, Reserver reserver) override;
  bool share(Address address) override;
  bool join(Address address, Access access);
  Tlb::Entry& fill(Address address, Access access, int level, sv39::Entry leaf, Cycle now);
  Level& first_level(Access access) { return access == Access::execute ? itlb_ : dtlb_; }
  Address use(Tlb::Entry& entry, Address address, Access access, Cycle now);
  int first_uncached_level(Address address, Cycle now);
  void remember_walk(Address address, const sv39::Walk& walk, int last_read, Cycle now);

  AddressSpace& space_;
  PageSharing* sharing_;
  Address missing_ = never;  // The address of the data TLB's miss that is under way.
  Cycle l2_latency_;
  Level itlb_, dtlb_, l2_;
  Tlb walk_cache_;
  WalkerStats walker_;
  std::optional<HartWindow> window_;
};

}  // namespace farside
