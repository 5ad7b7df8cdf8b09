// The accelerator's driver calls. Guests use farside_accelerator.h.
#include "components/base/accelerator.h"

#include "components/os/syscalls/call.h"
#include "isa/registers.h"

namespace farside {
namespace {

std::int64_t sys_workers(Call& call) {
  return call.process.accelerator == nullptr ? 0 : call.process.accelerator->workers();
}

std::int64_t sys_start(Call& call) {
  Process& process = call.process;
  if (process.accelerator == nullptr) {
    process.warn("an offload failed, since the node has no accelerator; set node.accelerator=on");
    return -ENODEV;
  }
  if (process.accelerator->busy()) return -EBUSY;
  process.accelerator->start(
      {.entry = call.arg[0] & ~Address{1},  // As a jump would take it.

       .function = call.arg[1],
       .argument = call.arg[2],
       .global_pointer = process.scheduler.hart(call.core).x[isa::reg::gp],
       .begins = call.now() + call.bill.cycles,
       .abandoned = [&process] { return process.exit_code.has_value(); },
       .fail =
           [&process](Address pc, const std::string& cause, std::optional<Address> address) {
             process.fail(process.finding_at(pc, cause, address));
           }});
  process.scheduler.expect_wakeups(1);
  process.accelerator->when_done([&process] { process.scheduler.expect_wakeups(-1); });
  return 0;
}

std::int64_t sys_wait(Call& call) {
  Accelerator* accelerator = call.process.accelerator;
  if (accelerator == nullptr) return -ENODEV;
  const auto attempt = [accelerator](Call& waiting) -> Wait::Result {
    if (!accelerator->busy()) return 0;
    accelerator->when_done([&scheduler = waiting.process.scheduler, id = waiting.thread.id] {
      Thread* thread = scheduler.find(id);
      if (thread != nullptr && thread->state == Thread::State::sleep) scheduler.wake(*thread);
    });
    return std::nullopt;
  };
  return call.wait({.state = Thread::State::sleep, .attempt = attempt, .restarts = true});
}

}  // namespace

std::span<const Syscall> accelerator_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"farside_offload_workers", sys_workers},
      {"farside_offload_start", sys_start},
      {"farside_offload_wait", sys_wait},
  });
  return calls;
}

}  // namespace farside
