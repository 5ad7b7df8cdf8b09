// Limits on what the process may use, and what it has used.
#include <sys/resource.h>

#include "components/os/syscalls/call.h"

namespace farside {
namespace {

// Past its soft limit the process is warned each second, and at its hard limit it is killed.
void limit_cpu_time(Call& call, Limit seconds) {
  Timers& timers = call.process.timers;
  const auto arm = [&](int id, int signal, std::uint64_t second) {
    timers.create(id, {CpuClock(0), {.number = signal, .code = SI_KERNEL}});
    timers.set(id, {cycles_in(call, 1), std::max<Cycle>(cycles_in(call, second), 1)}, true);
  };
  arm(Timers::hard_cpu_limit, SIGKILL, seconds.hard);
  arm(Timers::soft_cpu_limit, SIGXCPU, seconds.soft < seconds.hard ? seconds.soft : never);
}

// Most limits are looked up by the calls that they bound.
void set_limit(Call& call, int resource, Limit limit) {
  call.process.limits[resource] = limit;
  if (resource == RLIMIT_STACK) call.process.memory.limit_stacks(limit.soft, call.bill);
  if (resource == RLIMIT_SIGPENDING) call.process.signals.queue_limit = limit.soft;
  if (resource == RLIMIT_CPU) limit_cpu_time(call, limit);
}

std::int64_t exchange_limit(Call& call, int resource, std::optional<Address> wanted_at,
                            std::optional<Address> old_at) {
  if (resource < 0 || resource >= RLIM_NLIMITS) return -EINVAL;
  const Limit old = call.process.limit(resource);
  if (wanted_at) {
    const auto wanted = call.get<Limit>(*wanted_at);
    if (wanted.soft > wanted.hard) return -EINVAL;
    if (wanted.hard > old.hard) return -EPERM;
    set_limit(call, resource, wanted);
  }
  if (old_at) call.put(*old_at, old);
  return 0;
}

std::int64_t sys_prlimit64(Call& call) {
  const auto unless_null = [](Address at) { return at != 0 ? std::optional(at) : std::nullopt; };
  call.named_thread();
  return exchange_limit(call, call.integer(1), unless_null(call.arg[2]), unless_null(call.arg[3]));
}

std::int64_t sys_getrusage(Call& call) {
  const Process& process = call.process;
  const int who = call.integer(0);
  if (who != RUSAGE_SELF && who != RUSAGE_THREAD && who != RUSAGE_CHILDREN) return -EINVAL;
  std::array<std::uint64_t, 18> fields{};
  if (who != RUSAGE_CHILDREN) {
    constexpr std::size_t peak_kibibytes = 4, minor_faults = 8, waits = 16, preemptions = 17;
    const bool all = who == RUSAGE_SELF;
    const Usage& usage = all ? process.scheduler.usage() : call.thread.usage;
    const Timespec time =
        call.to_time(all ? process.scheduler.cpu_time() : process.scheduler.cpu_time(call.thread));
    fields[0] = time.seconds;
    fields[1] = time.nanoseconds / 1000;
    fields[peak_kibibytes] = process.memory.peak_bytes() / 1024;
    fields[minor_faults] = all ? process.stats.page_faults.value() : usage.faults;
    fields[waits] = usage.waits;
    fields[preemptions] = usage.preemptions;
  }
  call.put(call.arg[1], fields);
  return 0;
}

std::int64_t sys_times(Call& call) {
  const auto ticks = [&](Cycle cycles) {
    return static_cast<std::int64_t>(call.process.node.clock.nanoseconds(cycles) / 10'000'000);
  };
  if (call.arg[0] != 0)
    call.put(call.arg[0], std::array<std::int64_t, 4>{ticks(call.process.scheduler.cpu_time())});
  return ticks(call.now());
}

}  // namespace

std::span<const Syscall> resource_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"getrlimit",
       [](Call& call) { return exchange_limit(call, call.integer(0), {}, call.arg[1]); }},
      {"setrlimit",
       [](Call& call) { return exchange_limit(call, call.integer(0), call.arg[1], {}); }},
      {"prlimit64", sys_prlimit64},
      {"getrusage", sys_getrusage},
      {"times", sys_times},
  });
  return calls;
}

}  // namespace farside
