#include "components/os/linux.h"

#include <algorithm>

#include "components/base/text.h"
#include "components/os/syscalls/call.h"
#include "isa/registers.h"

namespace farside {
namespace {

std::string describe(const isa::Trap& trap, bool mapped) {
  switch (trap.cause) {
    case isa::Trap::Cause::illegal:
      return "illegal instruction " + hex(trap.value);
    case isa::Trap::Cause::breakpoint:
      return "breakpoint (ebreak)";
    case isa::Trap::Cause::misaligned:
      return "atomic access to the misaligned address " + hex(trap.value);
    default:
      break;
  }
  const char* verb = trap.access == Access::read    ? "load from"
                     : trap.access == Access::write ? "store to"
                                                    : "jump to";
  return concat("segmentation fault: ", verb, mapped ? " the protected" : " the unmapped",
                " address ", hex(trap.value));
}

}  // namespace

Linux::Linux(const ProcessParams& params, const NodeContext& node, AddressSpace& space, Nlb& nlb,
             RegionHooks regions)
    : process_(params, node, space, nlb, std::move(regions)), first_context_(exec(process_)) {}

void Linux::for_each_core(void (Core::*action)()) {
  for (CoreId core = 0; core < process_.scheduler.core_count(); ++core)
    (process_.scheduler.core(core).*action)();
}

void Linux::start() {
  Scheduler& scheduler = process_.scheduler;
  process_.memory.set_hooks({
      .code_changed = [this] { for_each_core(&Core::forget_code); },
      // Each other running core takes an interrupt, assumed to be as long as the shortest call.
      .shot_down =
          [this, &scheduler] {
            for (CoreId core = 0; core < scheduler.core_count() && scheduler.busy_cores() > 1;
                 ++core) {
              if (core != entered_) scheduler.core(core).steal(process_.params.costs.system_call);
            }
          },
  });
  const bool changes_own_code =
      std::ranges::any_of(process_.program->segments, [](const Program::Segment& segment) {
        return (segment.permissions & sv39::writable) != 0 &&
               (segment.permissions & sv39::executable) != 0;
      });
  if (changes_own_code) for_each_core(&Core::forget_code);
  scheduler.create(first_context_, ~std::uint64_t{0});
}

Turn Linux::schedule(CoreId core, Bill& bill) { return process_.scheduler.schedule(core, bill); }

void Linux::system_call(CoreId core, Bill& bill) {
  if (process_.exit_code) return;  // Another core ended the process just now.
  Thread& thread = *process_.scheduler.on_core(core);
  Call call(process_, thread, core, bill);
  entered_ = core;
  try {
    dispatch(call);
  } catch (const OutOfMemory&) {
    out_of_memory({});
  }
  entered_.reset();
}

void Linux::trap(CoreId core, const isa::Trap& trap, Bill& /*bill*/) {
  if (process_.exit_code) return;
  const bool about_data =
      trap.cause == isa::Trap::Cause::access || trap.cause == isa::Trap::Cause::misaligned;
  process_.fail(core, describe(trap, process_.memory.areas().find(trap.value) != nullptr),
                about_data ? trap.value : process_.scheduler.hart(core).pc);
}

void Linux::wait_for_store(CoreId core) {
  if (!process_.exit_code)
    process_.scheduler.block(*process_.scheduler.on_core(core), Thread::State::store);
}

bool Linux::page_fault(Address address, Access access, Bill& bill) {
  try {
    return process_.memory.fault(address, access, bill);
  } catch (const OutOfMemory&) {
    out_of_memory(address);
    return false;
  }
}

void Linux::out_of_memory(std::optional<Address> address) {
  process_.fail(entered_.value_or(0),
                concat("out of memory", address ? " on touching " + hex(*address) : "", ": all ",
                       format_quantity(Quantity::size, process_.params.paging.memory),
                       " are in use; raise memory.size"),
                address);
}

void Linux::remote_fault(const RemoteFault& fault) {
  Finding finding =
      process_.finding_at(fault.pc, fault.cause + " " + hex(fault.address), fault.address);
  finding.cycle = fault.issued;
  process_.fail(finding);
}

std::vector<Finding> Linux::threads() const {
  std::vector<Finding> findings;
  for (const auto& [id, thread] : process_.scheduler.threads()) {
    if (thread.state == Thread::State::exited) continue;
    const Context context = process_.scheduler.context_of(thread);
    std::optional<Address> address;
    std::string doing = thread.state == Thread::State::sleep ? "sleeps" : "is running";
    if (thread.state == Thread::State::futex) {
      address = thread.futex;
      doing = "waits on the futex at " + hex(thread.futex);
    } else if (thread.state == Thread::State::store) {
      address = process_.space.reservation(thread_reserver(id));
      doing = "waits for a store to " + hex(address.value_or(0));
    }
    Finding finding = process_.finding_at(context.pc, concat("thread ", id, " ", doing), address);
    finding.cycle = process_.scheduler.core(thread.core.value_or(0)).cycle();
    findings.push_back(finding);
  }
  return findings;
}

}  // namespace farside
