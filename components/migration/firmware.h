// Fast thread migration: firmware between the cores and the kernel, which sends a thread to a
// hidden accelerator core when it meets an instruction that its own core lacks.
//
//   home core          accelerator core
//   request, send  ->  accept             outbound.cc
//   receive        <-  release            homeward.cc
//
// Like the kernel it acts at once, on a bill. What must wait until the bill is paid is left as a
// step, which the core takes before it next sees the kernel. An arrow is a step left for another
// core, with an interrupt. No firmware code is executed.
#pragma once

#include <deque>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "components/base/thread_lender.h"
#include "components/base/wiring.h"
#include "components/migration/settings.h"
#include "components/migration/stats.h"

namespace farside::migration {

class Firmware final : public Kernel, private TranslationHolder {
 public:
  Firmware(const Settings& settings, const NodeContext& node, AddressSpace& space, Kernel& kernel,
           ThreadLender& os);

  // Every core of the node, in order.
  void add_core(Core& core, isa::Hart& hart, VectorUnit& vector);

  Turn schedule(CoreId core, Bill& bill) override;
  void system_call(CoreId core, Bill& bill) override;
  void trap(CoreId core, const isa::Trap& trap, Bill& bill) override;
  bool page_fault(Address address, Access access, Bill& bill) override;
  void wait_for_store(CoreId core) override { kernel_.wait_for_store(core); }
  void charge_interrupt(Cycle cycles) override { kernel_.charge_interrupt(cycles); }
  void remote_fault(const RemoteFault& fault) override { kernel_.remote_fault(fault); }
  Address namespace_entry(std::uint64_t id) override { return kernel_.namespace_entry(id); }

 private:
  using Step = std::function<void(Bill&)>;
  using Errand = ThreadLender::Errand;

  // The paper's task_context: the pc, 31 registers, satp and three words of bookkeeping.
  static constexpr Bytes message_size = 36 * sizeof(std::uint64_t);

  struct Seat {
    Core* core;
    isa::Hart* hart;
    VectorUnit* vector;
    std::deque<Step> steps;
  };

  struct Trip {
    ThreadId thread;
    CoreId home;
    Cycle began;
    Address slot = 0;      // Its own from the send until it is home again.
    unsigned writers = 0;  // Cores that are still saving its registers or filling its slot.
  };

  struct Accelerator {
    explicit Accelerator(CoreId id) : core(id), stats{{"migration", id}} {}

    bool is_wanted() const { return !fifo.empty() || !overflow.empty(); }

    CoreId core;
    std::vector<Address> free_slots;
    std::list<Trip> fifo;
    std::list<Trip> overflow;  // Asleep on the kernel's semaphore, for want of a slot.
    std::optional<Trip> visitor;
    std::uint64_t instructions_on_arrival = 0;
    Cycle slice_ends = 0;
    Cycle alarm = never;
    bool shot_down = false;
    MigrationStats stats;
  };

  // firmware.cc. Null for an ordinary core.
  Accelerator* accelerator_at(CoreId core);
  bool has(CoreId core, isa::Extensions needs) const {
    return isa::includes(settings_.cores.isas[core], needs);
  }
  void then(CoreId core, Step step) { seats_[core].steps.push_front(std::move(step)); }
  void interrupt(CoreId core, Step step);

  // outbound.cc. Null if no accelerator will do.
  Accelerator* choose(CoreId home, isa::Extensions needs);
  void request(Accelerator& target, CoreId home, Bill& bill);
  void send_waiting(Accelerator& target, CoreId sender, Bill& bill);
  void announce(Accelerator& target, Trip& trip, CoreId writer);
  void accept(Accelerator& self, Bill& bill);

  // homeward.cc
  void invalidate(Address begin, Address end) override;
  std::optional<Cause> reason_to_leave(Accelerator& self);
  void set_alarm(Accelerator& self, Cycle cycle);
  void ring(std::uint64_t core);
  void release(Accelerator& self, Cause cause, Errand errand, Bill& bill);
  void receive(Accelerator& source, const Trip& trip, const Errand& errand, Bill& bill);

  Settings settings_;
  NodeContext node_;
  Kernel& kernel_;
  ThreadLender& os_;
  ThreadLender::Costs costs_;
  std::unique_ptr<Policy> policy_;
  std::vector<Seat> seats_;
  std::deque<Accelerator> accelerators_;
};

}  // namespace farside::migration
