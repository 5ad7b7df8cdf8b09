// Threads that change core on purpose: pushed by their affinity, or lent to the firmware.
#include "components/os/scheduler.h"

namespace farside {

Thread& Scheduler::lend(CoreId core, Cycle idle_cost, Bill& bill) {
  Slot& slot = cores_[core];
  Thread& thread = *slot.thread;
  record_time(slot);
  set_state(thread, Thread::State::runnable, never);  // wrs.nto may always end early.
  unload(slot, bill);
  save_areas_.move_registers(thread, slot.extensions, true, bill);
  thread.arrival_cost = 0;
  if (!is_hidden(core)) slot.idle_cost = idle_cost;
  bill.drains = true;
  return thread;
}

void Scheduler::place(Thread& thread, CoreId core, Bill& bill) { load(thread, core, bill); }

// No other core may take the thread until this one has paid and asks again.
Turn Scheduler::push_away(CoreId core, Bill& bill) {
  Slot& slot = cores_[core];
  ++stats_.affinity_moves;
  bill.cycles += costs_.affinity_leave - std::min(costs_.affinity_leave, costs_.affinity);
  slot.leaving = &lend(core, costs_.affinity_idle, bill);
  slot.leaving->arrival_cost = costs_.before_switch(costs_.affinity_arrive);
  slot.core->interrupt();
  return {Turn::Kind::idle};
}

// A fence waits only for its own core's remote operations, so they must end before their thread
// can go on elsewhere.
bool Scheduler::must_drain(CoreId core) const {
  const Slot& slot = cores_[core];
  if (cores_.size() == 1 || slot.thread == nullptr || slot.arbiter->unacknowledged() == 0)
    return false;
  return is_misplaced(core) || (!queue_.empty() && (!slot.busy() || slot.preempted));
}

}  // namespace farside
