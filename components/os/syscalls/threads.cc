// Creating, ending, placing and synchronising threads.
#include <linux/futex.h>
#include <sched.h>

#include <ctime>

#include "components/base/text.h"
#include "components/os/syscalls/call.h"
#include "isa/registers.h"

namespace farside {
namespace {

constexpr std::size_t most_threads = 4096;

std::int64_t sys_clone(Call& call) {
  Scheduler& scheduler = call.process.scheduler;
  const auto [flags, stack, parent_tid, tls, child_tid, unused] = call.arg;
  constexpr std::uint64_t of_a_thread = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD;
  if ((flags & of_a_thread) != of_a_thread) return call.unsupported("clone of a process (fork)");
  if (scheduler.live_threads() >= most_threads) return -EAGAIN;

  Context context = scheduler.context_of(call.thread);
  context.x[isa::reg::a0] = 0;
  if (stack != 0) context.x[isa::reg::sp] = stack;
  if ((flags & CLONE_SETTLS) != 0) context.x[isa::reg::tp] = tls;
  Thread& child = scheduler.create(context, call.thread.affinity);
  if ((flags & CLONE_CHILD_CLEARTID) != 0) child.clear_tid = child_tid;
  if ((flags & CLONE_PARENT_SETTID) != 0) call.put(parent_tid, child.id);
  if ((flags & CLONE_CHILD_SETTID) != 0) call.put(child_tid, child.id);
  return child.id;
}

std::int64_t sys_exit_group(Call& call) {
  call.process.exit(call.integer(0));
  call.bill = {};
  return 0;
}

std::int64_t sys_exit(Call& call) {
  Process& process = call.process;
  if (call.thread.id == Scheduler::first_thread) process.first_thread_code = call.integer(0);
  if (process.scheduler.live_threads() == 1) {
    call.arg[0] = process.first_thread_code;
    return sys_exit_group(call);
  }
  process.scheduler.exit(call.thread);
  if (call.thread.clear_tid != 0) {
    call.put(call.thread.clear_tid, ThreadId{0});
    process.futexes.wake(call.thread.clear_tid, 1);
  }
  return 0;
}

std::int64_t sys_set_tid_address(Call& call) {
  call.thread.clear_tid = call.arg[0];
  return call.thread.id;
}

std::int64_t futex_wait(Call& call, bool absolute) {
  const auto bits = absolute ? static_cast<std::uint32_t>(call.arg[5]) : Futexes::any_bits;
  if (bits == 0) return -EINVAL;
  const int clock =
      (call.integer(1) & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  const Cycle deadline = call.arg[3] == 0 ? never
                         : absolute       ? deadline_at(call, call.arg[3], clock)
                                          : deadline_after(call, call.arg[3]);
  if (call.get<int>(call.arg[0]) != call.integer(2)) return -EAGAIN;
  call.process.futexes.wait(call.thread, call.arg[0], bits, deadline);
  return -ETIMEDOUT;
}

std::int64_t sys_futex(Call& call) {
  Futexes& futexes = call.process.futexes;
  const Address word = call.arg[0];
  const int operation = call.integer(1) & FUTEX_CMD_MASK;
  if (word % sizeof(int) != 0) return -EINVAL;
  switch (operation) {
    case FUTEX_WAIT:
    case FUTEX_WAIT_BITSET:
      return futex_wait(call, operation == FUTEX_WAIT_BITSET);
    case FUTEX_WAKE:  // Linux wakes one even if asked for none.
      return futexes.wake(word, std::max(call.integer(2), 1));
    case FUTEX_WAKE_BITSET:
      if (call.integer(5) == 0) return -EINVAL;
      return futexes.wake(word, std::max(call.integer(2), 1), call.integer(5));
    case FUTEX_CMP_REQUEUE:
      if (call.get<int>(word) != call.integer(5)) return -EAGAIN;
      [[fallthrough]];
    case FUTEX_REQUEUE:
      if (call.integer(2) < 0 || call.integer(3) < 0) return -EINVAL;
      return futexes.wake(word, call.integer(2), Futexes::any_bits, call.integer(3), call.arg[4]);
    default:
      return call.unsupported(concat("futex operation ", operation));
  }
}

Thread& named_thread(Call& call) {
  Thread* thread =
      call.integer(0) == 0 ? &call.thread : call.process.scheduler.find(call.integer(0));
  if (thread == nullptr) throw Errno{ESRCH};
  return *thread;
}

std::uint64_t all_cores(const Call& call) {
  return ~std::uint64_t{0} >> (64 - call.process.scheduler.core_count());
}

std::int64_t sys_sched_setaffinity(Call& call) {
  Thread& thread = named_thread(call);
  std::uint64_t mask = 0;
  call.read(
      call.arg[2],
      std::as_writable_bytes(std::span(&mask, 1)).first(std::min<Bytes>(call.arg[1], sizeof mask)));
  if ((mask & all_cores(call)) == 0) return -EINVAL;
  thread.affinity = mask;
  call.process.scheduler.interrupt(thread);
  return 0;
}

std::int64_t sys_sched_getaffinity(Call& call) {
  if (call.arg[1] == 0 || call.arg[1] % sizeof(std::uint64_t) != 0) return -EINVAL;
  call.put(call.arg[2], named_thread(call).affinity & all_cores(call));
  return sizeof(std::uint64_t);
}

std::int64_t sys_sched_yield(Call& call) {
  call.process.scheduler.yield(call.core);
  return 0;
}

std::int64_t sys_getcpu(Call& call) {
  if (call.arg[0] != 0) call.put(call.arg[0], call.core);
  if (call.arg[1] != 0) call.put(call.arg[1], std::uint32_t{0});
  return 0;
}

}  // namespace

std::span<const Syscall> thread_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {93, sys_exit},
      {94, sys_exit_group},
      {96, sys_set_tid_address},
      {98, sys_futex, &KernelCosts::futex},
      {122, sys_sched_setaffinity},
      {123, sys_sched_getaffinity},
      {124, sys_sched_yield},
      {168, sys_getcpu},
      {172, [](Call&) -> std::int64_t { return Scheduler::first_thread; }},
      {178, [](Call& call) -> std::int64_t { return call.thread.id; }},
      {220, sys_clone, &KernelCosts::map},
  });
  return calls;
}

}  // namespace farside
