// Where threads run, and under which policy.
#include <sched.h>

#include "components/os/syscalls/call.h"

namespace farside {
namespace {

std::int64_t sys_sched_setaffinity(Call& call) {
  Thread& thread = call.named_thread();
  const std::uint64_t mask = read_core_set(call, call.arg[2], call.arg[1]);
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

constexpr int highest_priority = 99;

// Only the real-time policies have priorities other than 0. Throws for an unknown one.
bool is_real_time(int policy) {
  constexpr int reserved = 4, deadline = 6;
  if (policy < SCHED_OTHER || policy == reserved || policy > deadline) throw Errno{EINVAL};
  return policy == SCHED_FIFO || policy == SCHED_RR;
}

Thread& scheduled_thread(const Call& call) {
  if (call.integer(0) < 0) throw Errno{EINVAL};
  return call.named_thread();
}

// A thread that wakes pre-empts none here, so SCHED_BATCH is the same as the default.
std::int64_t set_policy(Call& call, int wanted, Address parameters) {
  if (parameters == 0) return -EINVAL;
  const int priority = call.get<int>(parameters), policy = wanted & ~SCHED_RESET_ON_FORK;
  Thread& thread = scheduled_thread(call);
  if (is_real_time(policy)) return priority < 1 || priority > highest_priority ? -EINVAL : -EPERM;
  if (priority != 0 || policy > SCHED_IDLE) return -EINVAL;
  if (policy == SCHED_IDLE) return call.unsupported("the policy SCHED_IDLE", EINVAL);
  if ((thread.policy & ~wanted & SCHED_RESET_ON_FORK) != 0) return -EPERM;
  thread.policy = wanted;
  return 0;
}

std::int64_t sys_sched_getparam(Call& call) {
  if (call.arg[1] == 0) return -EINVAL;
  scheduled_thread(call);
  call.put(call.arg[1], 0);
  return 0;
}

template <int RealTime>
std::int64_t sys_sched_get_priority(Call& call) {
  return is_real_time(call.integer(0)) ? RealTime : 0;
}

}  // namespace

std::uint64_t read_core_set(Call& call, Address set, Bytes size) {
  std::uint64_t cores = 0;
  call.read(set, std::as_writable_bytes(std::span(&cores, 1)).first(std::min(size, sizeof cores)));
  return cores;
}

std::span<const Syscall> scheduling_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"sched_setaffinity", sys_sched_setaffinity, &KernelCosts::affinity},
      {"sched_getaffinity", sys_sched_getaffinity},
      {"sched_yield", sys_sched_yield},
      {"getcpu", sys_getcpu},
      {"sched_setscheduler",
       [](Call& call) { return set_policy(call, call.integer(1), call.arg[2]); }},
      {"sched_setparam",
       [](Call& call) { return set_policy(call, scheduled_thread(call).policy, call.arg[1]); }},
      {"sched_getscheduler",
       [](Call& call) -> std::int64_t { return scheduled_thread(call).policy; }},
      {"sched_getparam", sys_sched_getparam},
      {"sched_get_priority_min", sys_sched_get_priority<1>},
      {"sched_get_priority_max", sys_sched_get_priority<highest_priority>},
  });
  return calls;
}

}  // namespace farside
