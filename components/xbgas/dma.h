// The NIC's way into its node's memory: through its own MMU, and coherently with the cores' caches.
#pragma once

#include <utility>

#include "components/base/slot_pool.h"
#include "components/base/wiring.h"
#include "components/xbgas/effect.h"

namespace farside {

// One for each of the NIC's pipelines, since each may be waiting at the same time.
class Dma final : private Requester, private MemoryClient {
 public:
  // Hears when an access begun with start() is over.
  class Listener {
   public:
    virtual void accessed(std::uint64_t token) = 0;

   protected:
    ~Listener() = default;
  };

  explicit Dma(const NicWiring& wiring);

  // Fills in the physical addresses if the TLB has them all, which takes no time.
  bool translate_quickly(Extent& extent, Access access);
  // Fills them in whatever it takes. False if the OS refuses the access.
  Task<bool> translate(Extent& extent, Access access);
  // Names the request that the next translations are for.
  void act_for(NodeId source, CoreId core) { origin_ = {Origin::Kind::nic, core, source}; }
  // The time that translations have spent on page faults since the last call.
  Cycle take_fault_cycles() { return std::exchange(fault_cycles_, 0); }

  // Spends the time of an access, one line a cycle, without waiting for it.
  void start(const Extent& extent, bool write, Listener& listener, std::uint64_t token);
  // The same, and waits.
  Task<> access(Extent extent, bool write);

  Task<> read_table(Address physical) override {
    return access({0, {{{physical, sizeof(std::uint64_t)}}}}, false);
  }

 private:
  struct Burst {
    Listener* listener;  // Null if the pipeline itself is waiting.
    std::uint64_t token;
    unsigned replies_due = 0;
    Cycle done = 0;
  };

  Cycle now() const override { return timeline_.now(); }
  Task<> wait_for_tlb(Cycle cycles) override { co_await timeline_.until(now() + cycles); }
  Task<bool> resolve_fault(Address address, Access access) override;
  std::optional<Origin> origin() const override { return origin_; }
  void count_fault(Cycle cycles) override { fault_cycles_ += cycles; }
  void completed(std::uint32_t token, Cycle cycle) override;
  bool still_mapped(Extent& extent, Access access);
  std::uint32_t issue(const Extent& extent, bool write, Burst burst);
  void finish(std::uint32_t slot);

  Timeline& timeline_;
  AddressSpace& space_;
  Mmu& mmu_;
  CoherentPort& memory_;
  Kernel& kernel_;
  Bytes line_;
  Tracer* tracer_;
  Cycle fault_cycles_ = 0;
  Origin origin_{Origin::Kind::nic};
  SlotPool<Burst> bursts_;
  Wakeup burst_done_;
};

}  // namespace farside
