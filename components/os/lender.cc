#include "components/os/lender.h"

#include "components/os/layout.h"
#include "components/os/syscalls/call.h"

namespace farside {

ThreadLender::Costs Lender::costs() const {
  const KernelCosts& all = process_.params.costs;
  return {.illegal = all.illegal,
          .send = all.firmware_send,
          .accept = all.firmware_accept,
          .release = all.firmware_release,
          .receive = all.firmware_receive,
          .wake = all.before_switch(all.wake)};
}

Address Lender::set_aside(Bytes size) { return SaveAreas::allocate(process_.memory, size); }

ThreadId Lender::lend(CoreId core, Bill& bill) {
  return scheduler_.lend(core, process_.params.costs.sleep, bill).id;
}

void Lender::place(ThreadId thread, CoreId core, Bill& bill) {
  scheduler_.place(*scheduler_.find(thread), core, bill);
}

void Lender::give_back(ThreadId thread, Errand errand) {
  Thread& found = *scheduler_.find(thread);
  found.errand = std::move(errand);
  scheduler_.wake(found);
}

bool Lender::has_signal(CoreId core) {
  return process_.signals.next(*scheduler_.on_core(core)) != 0;
}

bool Lender::waits_for_store(CoreId core) const {
  return scheduler_.on_core(core)->state == Thread::State::store;
}

bool Lender::needs_kernel(std::uint64_t call) const { return !is_free_call(call); }

bool Lender::needs_kernel(const isa::Trap& trap) const {
  return !is_engine_instruction(trap) && !layout::is_spike_marker(trap);
}

}  // namespace farside
