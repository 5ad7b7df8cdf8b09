// Timed translation, for cores and devices alike.
#pragma once

#include <cstdint>
#include <optional>

#include "components/base/address_space.h"
#include "components/base/origin.h"
#include "components/base/page_filter.h"
#include "components/base/task.h"

namespace farside {

// What a translation needs from the unit that it suspends. Each call passes simulated time.
class Requester {
 public:
  virtual Cycle now() const = 0;
  virtual Task<> wait_for_tlb(Cycle cycles) = 0;
  virtual Task<> read_table(Address physical) = 0;
  // Has the OS resolve a fault. False if the access is not allowed.
  virtual Task<bool> resolve_fault(Address address, Access access) = 0;
  // For whom it translates, if not for the MMU's own core.
  virtual std::optional<Origin> origin() const { return std::nullopt; }
  // Hears how much of its wait was for the allocation engine to serve a first touch.
  virtual void count_fault(Cycle /*cycles*/) {}

 protected:
  ~Requester() = default;
};

class Mmu {
 public:
  virtual ~Mmu() = default;

  // Whether a first-level TLB allows this. If so it is stamped, entered in the filter and
  // translated in place, but not counted.
  virtual bool probe(Address& address, Access access, Cycle now) = 0;
  // Counts hits found through the filters or probe().
  virtual void count_hits(std::uint64_t fetches, std::uint64_t data) = 0;
  // Makes and counts any translation. Empty if the OS refuses the access.
  virtual Task<std::optional<Address>> translate(Address address, Access access,
                                                 Requester& requester) = 0;
  // A core's MMU: the thread whose stores it carries, whose own reservation they leave alone.
  virtual void switch_thread(Reserver thread) = 0;
  // Forgets every translation that it has cached.
  virtual void clear() = 0;

  PageFilter fetch_hits;
  PageFilter data_hits;
};

}  // namespace farside
