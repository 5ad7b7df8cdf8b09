// Creating, ending, placing and synchronising threads.
#include <linux/futex.h>
#include <sched.h>

#include <ctime>

#include "components/base/text.h"
#include "components/os/syscalls/call.h"
#include "isa/registers.h"

namespace farside {
namespace {

// Laid out as the start of clone3's argument.
struct Clone {
  std::uint64_t flags, unused, child_tid, parent_tid, exit_signal, stack, stack_size, tls;
};

std::int64_t start_thread(Call& call, const Clone& clone) {
  Scheduler& scheduler = call.process.scheduler;
  constexpr std::uint64_t of_a_thread = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD;
  if ((clone.flags & of_a_thread) != of_a_thread)
    return call.unsupported("clone of a process (fork)");
  if (scheduler.live_threads() >= Process::most_threads) {
    call.process.warn(
        concat("the program reached the limit of ", Process::most_threads, " threads"));
    return -EAGAIN;
  }

  Context context = scheduler.context_of(call.thread);
  context.x[isa::reg::a0] = 0;
  if (clone.stack != 0) context.x[isa::reg::sp] = clone.stack + clone.stack_size;
  if ((clone.flags & CLONE_SETTLS) != 0) context.x[isa::reg::tp] = clone.tls;
  Thread& child = scheduler.create(context, call.thread.affinity);
  child.signals.blocked = call.thread.signals.blocked;
  child.name = call.thread.name;
  if ((clone.flags & CLONE_CHILD_CLEARTID) != 0) child.clear_tid = clone.child_tid;
  if ((clone.flags & CLONE_PARENT_SETTID) != 0) call.put(clone.parent_tid, child.id);
  if ((clone.flags & CLONE_CHILD_SETTID) != 0) call.put(clone.child_tid, child.id);
  return child.id;
}

std::int64_t sys_clone(Call& call) {
  const auto [flags, stack, parent_tid, tls, child_tid, unused] = call.arg;
  return start_thread(call, {flags, 0, child_tid, parent_tid, 0, stack, 0, tls});
}

std::int64_t sys_clone3(Call& call) {
  return call.arg[1] < sizeof(Clone) ? -EINVAL : start_thread(call, call.get<Clone>(call.arg[0]));
}

struct RobustList {
  Address first;
  std::int64_t lock_offset;  // From an entry to its futex.
  Address changing;          // An entry that is being added or removed.
};

std::int64_t sys_set_robust_list(Call& call) {
  if (call.arg[1] != sizeof(RobustList)) return -EINVAL;
  call.thread.robust_list = call.arg[0];
  return 0;
}

std::int64_t sys_get_robust_list(Call& call) {
  call.put(call.arg[1], call.named_thread().robust_list);
  call.put(call.arg[2], sizeof(RobustList));
  return 0;
}

// Tells the next owner of each robust lock that the exiting thread still holds.
void abandon_locks(Call& call) try {
  const auto list = call.get<RobustList>(call.thread.robust_list);
  const auto abandon = [&](Address entry) {
    const Address word = entry + list.lock_offset;
    const auto value = call.get<std::uint32_t>(word);
    const bool held = (value & FUTEX_TID_MASK) == call.thread.id;
    if (held) call.put<std::uint32_t>(word, (value & FUTEX_WAITERS) | FUTEX_OWNER_DIED);
    if (held || value == 0) call.process.futexes.wake(word, 1);
  };
  const auto untagged = [](Address entry) { return entry & ~Address{1}; };
  Address entry = untagged(list.first);
  for (int seen = 0; entry != call.thread.robust_list && seen < ROBUST_LIST_LIMIT; ++seen) {
    const Address next = untagged(call.get<Address>(entry));
    if (entry != untagged(list.changing)) abandon(entry);
    entry = next;
  }
  if (list.changing != 0) abandon(untagged(list.changing));
} catch (const Errno&) {  // NOLINT(bugprone-empty-catch): Linux too gives up at a bad pointer.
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
  process.signals.retarget();
  if (call.thread.robust_list != 0) abandon_locks(call);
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
  call.process.futexes.join(call.thread, call.arg[0], bits);
  return call.wait(
      {.state = Thread::State::futex,
       .attempt =
           [](Call& again) { return again.thread.futex == 0 ? Wait::Result(0) : std::nullopt; },
       .deadline = deadline,
       .on_timeout = -ETIMEDOUT,
       .restarts = call.arg[3] == 0,
       .finish =
           [](Call& again, std::int64_t result) {
             if (result != 0) again.process.futexes.leave(again.thread);
           }});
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
      if (call.arg[4] == 0 || call.arg[4] % sizeof(int) != 0) return -EINVAL;
      return futexes.wake(word, call.integer(2), Futexes::any_bits, call.integer(3), call.arg[4]);
    default:
      return call.unsupported(concat("futex operation ", operation));
  }
}

std::int64_t sys_sched_setaffinity(Call& call) {
  Thread& thread = call.named_thread();
  std::uint64_t mask = 0;
  call.read(
      call.arg[2],
      std::as_writable_bytes(std::span(&mask, 1)).first(std::min<Bytes>(call.arg[1], sizeof mask)));
  if ((mask & call.process.scheduler.visible_cores()) == 0) return -EINVAL;
  thread.affinity = mask;
  call.process.scheduler.affinity_changed(thread);
  return 0;
}

std::int64_t sys_sched_getaffinity(Call& call) {
  if (call.arg[1] == 0 || call.arg[1] % sizeof(std::uint64_t) != 0) return -EINVAL;
  call.put(call.arg[2], call.named_thread().affinity & call.process.scheduler.visible_cores());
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

// Every thread has the default policy, whose only priority is 0.
std::int64_t sys_sched_getscheduler(Call& call) {
  call.named_thread();
  return SCHED_OTHER;
}

std::int64_t sys_sched_getparam(Call& call) {
  call.named_thread();
  call.put(call.arg[1], 0);
  return 0;
}

template <int RealTime>
std::int64_t sys_sched_get_priority(Call& call) {
  return call.integer(0) == SCHED_FIFO || call.integer(0) == SCHED_RR ? RealTime : 0;
}

// Data moves when an instruction executes, so every core already sees every earlier store.
std::int64_t sys_membarrier(Call& call) {
  constexpr int global_and_private = 0x1f;
  if (call.integer(0) == 0) return global_and_private;
  return (call.integer(0) & ~global_and_private) == 0 ? 0 : -EINVAL;
}

}  // namespace

std::span<const Syscall> thread_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"exit", sys_exit},
      {"exit_group", sys_exit_group},
      {"set_tid_address", sys_set_tid_address},
      {"futex", sys_futex, &KernelCosts::futex},
      {"sched_setaffinity", sys_sched_setaffinity, &KernelCosts::affinity},
      {"sched_getaffinity", sys_sched_getaffinity},
      {"sched_yield", sys_sched_yield},
      {"getcpu", sys_getcpu},
      {"gettid", [](Call& call) -> std::int64_t { return call.thread.id; }},
      {"clone", sys_clone, &KernelCosts::map},
      {"clone3", sys_clone3, &KernelCosts::map},
      {"set_robust_list", sys_set_robust_list},
      {"get_robust_list", sys_get_robust_list},
      {"sched_getscheduler", sys_sched_getscheduler},
      {"sched_getparam", sys_sched_getparam},
      {"sched_get_priority_min", sys_sched_get_priority<1>},
      {"sched_get_priority_max", sys_sched_get_priority<99>},
      {"membarrier", sys_membarrier},
  });
  return calls;
}

}  // namespace farside
