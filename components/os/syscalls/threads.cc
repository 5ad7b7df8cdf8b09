// Creating and ending threads.
#include <linux/futex.h>
#include <sched.h>
#include <sys/resource.h>

#include "components/base/text.h"
#include "components/os/syscalls/call.h"
#include "isa/registers.h"

namespace farside {
namespace {

// Laid out as the start of clone3's argument.
struct Clone {
  std::uint64_t flags, unused, child_tid, parent_tid, exit_signal, stack, stack_size, tls;
};

// Linux starts the thread even if it cannot store its id.
void put_id(Call& call, Address address, ThreadId id) {
  if (call.allowed(address, sizeof id, Access::write) == sizeof id) call.put(address, id);
}

std::int64_t start_thread(Call& call, const Clone& clone) {
  Scheduler& scheduler = call.process.scheduler;
  constexpr std::uint64_t of_a_thread =
      CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | CLONE_FS | CLONE_FILES;
  constexpr std::uint64_t served =
      CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID;
  // These matter only to other processes, tracers and disks.
  constexpr std::uint64_t moot = CSIGNAL | CLONE_SYSVSEM | CLONE_DETACHED | CLONE_PARENT |
                                 CLONE_PTRACE | CLONE_UNTRACED | CLONE_IO;
  const auto has = [&](std::uint64_t flag) { return (clone.flags & flag) != 0; };
  if ((has(CLONE_THREAD) && !has(CLONE_SIGHAND)) || (has(CLONE_SIGHAND) && !has(CLONE_VM)))
    return -EINVAL;
  if (!has(CLONE_THREAD)) return call.unsupported("clone of a process (fork)");
  if (const std::uint64_t odd = (clone.flags & ~(served | moot)) ^ of_a_thread; odd != 0)
    return call.unsupported(
        concat("clone of a thread that differs from the usual in the flags ", hex(odd)), EINVAL);
  if (scheduler.live_threads() >= Process::most_threads) {
    call.process.warn(
        concat("the program reached the limit of ", Process::most_threads, " threads"));
    return -EAGAIN;
  }
  if (scheduler.live_threads() >= call.process.limit(RLIMIT_NPROC).soft) return -EAGAIN;

  Context context = scheduler.context_of(call.thread);
  context.x[isa::reg::a0] = 0;
  if (clone.stack != 0) context.x[isa::reg::sp] = clone.stack + clone.stack_size;
  if (has(CLONE_SETTLS)) context.x[isa::reg::tp] = clone.tls;
  Thread& child = scheduler.create(context, call.thread.affinity);
  child.signals.blocked = call.thread.signals.blocked;
  child.name = call.thread.name;
  child.policy = call.thread.policy & ~SCHED_RESET_ON_FORK;
  if (has(CLONE_CHILD_CLEARTID)) child.clear_tid = clone.child_tid;
  if (has(CLONE_PARENT_SETTID)) put_id(call, clone.parent_tid, child.id);
  if (has(CLONE_CHILD_SETTID)) put_id(call, clone.child_tid, child.id);
  return child.id;
}

std::int64_t sys_clone(Call& call) {
  const auto [flags, stack, parent_tid, tls, child_tid, unused] = call.arg;
  return start_thread(
      call, {static_cast<std::uint32_t>(flags), 0, child_tid, parent_tid, 0, stack, 0, tls});
}

std::int64_t sys_clone3(Call& call) {
  if (call.arg[1] < sizeof(Clone)) return -EINVAL;
  if (call.arg[1] > page_size) return -E2BIG;
  const auto clone = call.get<Clone>(call.arg[0]);
  // Of the later fields, the second asks to choose the id. Linux knows three.
  std::vector<std::uint64_t> rest(divide_up(call.arg[1] - sizeof clone, sizeof(std::uint64_t)) + 3);
  call.read(call.arg[0] + sizeof clone,
            std::as_writable_bytes(std::span(rest)).first(call.arg[1] - sizeof clone));
  if (std::any_of(rest.begin() + 3, rest.end(), std::identity{})) return -E2BIG;
  if ((clone.flags & (CSIGNAL | CLONE_DETACHED)) != 0 ||
      (clone.stack == 0) != (clone.stack_size == 0) ||
      ((clone.flags & CLONE_THREAD) != 0 && clone.exit_signal != 0) ||
      (rest[0] == 0) != (rest[1] == 0))
    return -EINVAL;
  return rest[1] != 0 ? -EPERM : start_thread(call, clone);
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

// Data moves when an instruction executes, so every core already sees every earlier store.
std::int64_t sys_membarrier(Call& call) {
  constexpr int served = 0x1f, private_barrier = 8, register_private = 16;
  const int command = call.flags(0, served);
  if (call.integer(1) != 0 || (command & (command - 1)) != 0) return -EINVAL;
  call.process.uses_membarrier |= command == register_private;
  if (command == private_barrier && !call.process.uses_membarrier) return -EPERM;
  return command == 0 ? served : 0;
}

}  // namespace

std::span<const Syscall> thread_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"exit", sys_exit},
      {"exit_group", sys_exit_group},
      {"set_tid_address", sys_set_tid_address},
      {"gettid", [](Call& call) -> std::int64_t { return call.thread.id; }},
      {"clone", sys_clone, &KernelCosts::map},
      {"clone3", sys_clone3, &KernelCosts::map},
      {"set_robust_list", sys_set_robust_list},
      {"get_robust_list", sys_get_robust_list},
      {"membarrier", sys_membarrier},
  });
  return calls;
}

}  // namespace farside
