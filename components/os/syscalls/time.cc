// Clocks, sleeps and timers. Every clock reads simulated time.
#include <sys/time.h>

#include <ctime>

#include "components/os/syscalls/call.h"
#include "components/os/vdso/clocks.h"

namespace farside {
namespace {

constexpr std::int64_t billion = 1'000'000'000;
// Later than this, a timeout would overflow SST's 64-bit picoseconds, so it counts as never.
constexpr std::int64_t latest_second = 8'000'000;
constexpr std::size_t most_timers = 4096;

bool counts_cpu_time(int clock) {
  return clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
}

std::int64_t origin_of(int clock) {
  if (CLOCK_IS_IN(clock, CALENDAR_CLOCKS)) return CALENDAR_START;
  if (CLOCK_IS_IN(clock, STEADY_CLOCKS) || counts_cpu_time(clock)) return 0;
  throw Errno{EINVAL};
}

CpuClock cpu_clock(const Call& call, int clock) {
  if (!counts_cpu_time(clock)) return std::nullopt;
  if (clock >= 0) return clock == CLOCK_THREAD_CPUTIME_ID ? call.thread.id : 0;
  // A negative clock holds the complement of an id above three bits. The highest of those means a
  // thread, and the other two together a device.
  const ThreadId id = ~(clock >> 3);
  const bool of_thread = (clock & 4) != 0;
  const bool exists =
      id == 0 || id == call.thread.id ||
      (of_thread ? call.process.scheduler.find(id) != nullptr : id == Scheduler::first_thread);
  if (!exists || (clock & 3) == 3) throw Errno{EINVAL};
  return !of_thread ? 0 : id == 0 ? call.thread.id : id;
}

Timespec read_clock(const Call& call, int clock) {
  Timespec time = call.to_time(call.process.timers.now(cpu_clock(call, clock)));
  time.seconds += origin_of(clock);
  return time;
}

// Some clocks can only be read, and those that wake a machine need a privilege.
void check_waitable(int clock) {
  origin_of(clock);
  if (clock >= CLOCK_MONOTONIC_RAW && clock <= CLOCK_MONOTONIC_COARSE) throw Errno{EOPNOTSUPP};
  if (clock == CLOCK_REALTIME_ALARM || clock == CLOCK_BOOTTIME_ALARM) throw Errno{EPERM};
}

Cycle to_cycles(const Call& call, Timespec time, std::int64_t origin = 0) {
  if (time.seconds < 0 || time.nanoseconds < 0 || time.nanoseconds >= billion) throw Errno{EINVAL};
  if (time.seconds < origin) return 0;
  if (time.seconds - origin > latest_second) return never;
  return call.process.node.clock.cycle_at(((time.seconds - origin) * billion + time.nanoseconds) *
                                          1000);
}

std::int64_t sys_clock_gettime(Call& call) {
  call.put(call.arg[1], read_clock(call, call.integer(0)));
  return 0;
}

std::int64_t sys_clock_getres(Call& call) {
  read_clock(call, call.integer(0));
  if (call.arg[1] != 0) call.put(call.arg[1], Timespec{0, 1});
  return 0;
}

std::int64_t sys_gettimeofday(Call& call) {
  const Timespec now = read_clock(call, CLOCK_REALTIME);
  if (call.arg[0] != 0) call.put(call.arg[0], std::array{now.seconds, now.nanoseconds / 1000});
  if (call.arg[1] != 0) call.put(call.arg[1], std::array{0, 0});
  return 0;
}

// A signal leaves the time that is left at `left`, unless that is null.
std::int64_t sleep_until(Call& call, Cycle deadline, Address left) {
  return call.wait({.state = Thread::State::sleep,
                    .deadline = deadline,
                    .finish = [=](Call& again, std::int64_t result) {
                      if (result == -EINTR && left != 0)
                        again.put(left, time_until(again, deadline));
                    }});
}

std::int64_t sys_nanosleep(Call& call) {
  return sleep_until(call, deadline_after(call, call.arg[0]), call.arg[1]);
}

// It looks at the clock as often as a timer on it would be checked.
std::int64_t sleep_on_cpu_clock(Call& call, CpuClock cpu, bool absolute) {
  if (cpu == call.thread.id) return -EINVAL;
  const Cycle asked = to_cycles(call, call.get<Timespec>(call.arg[2]));
  const Cycle end = absolute || asked == never ? asked : asked + call.process.timers.now(cpu);
  const auto left = [=](const Call& again) {
    return end - std::min(end, again.process.timers.now(cpu));
  };
  return call.wait(
      {.state = Thread::State::sleep,
       .attempt = [=](Call& again) -> Wait::Result {
         if (left(again) == 0) return 0;
         // With no other thread, nothing but a signal can end it.
         const bool hopeless = end == never || again.process.scheduler.live_threads() == 1;
         again.thread.wait->deadline =
             hopeless ? never : again.now() + again.process.timers.next_look(left(again));
         return std::nullopt;
       },
       .finish =
           [=](Call& again, std::int64_t result) {
             if (result == -EINTR && !absolute && again.arg[3] != 0)
               again.put(again.arg[3],
                         time_until(again, end == never ? never : again.now() + left(again)));
           }});
}

std::int64_t sys_clock_nanosleep(Call& call) {
  const int clock = call.integer(0);
  const bool absolute = (call.integer(1) & TIMER_ABSTIME) != 0;
  check_waitable(clock);
  if (clock == CLOCK_THREAD_CPUTIME_ID) return -EOPNOTSUPP;
  if (const CpuClock cpu = cpu_clock(call, clock)) return sleep_on_cpu_clock(call, cpu, absolute);
  if (absolute) return sleep_until(call, deadline_at(call, call.arg[2], clock), 0);
  return sleep_until(call, deadline_after(call, call.arg[2]), call.arg[3]);
}

using TimerTimes = std::array<Timespec, 2>;  // The interval, then the time left.

// Interval timers count microseconds, so their `unit` is 1000.
void put_timer(Call& call, int id, Address address, std::int64_t unit) {
  const Timers::Setting setting = call.process.timers.get(id);
  TimerTimes times{call.to_time(setting.interval), call.to_time(setting.left)};
  for (Timespec& time : times) time.nanoseconds /= unit;
  call.put(address, times);
}

// They are kept among the POSIX timers, with negative ids.
int interval_timer(Call& call) {
  constexpr std::array signals{SIGALRM, SIGVTALRM, SIGPROF};
  const int which = call.integer(0);
  if (which < ITIMER_REAL || which > ITIMER_PROF) throw Errno{EINVAL};
  call.process.timers.create(~which, {which == ITIMER_REAL ? CpuClock() : CpuClock(0),
                                      {.number = signals[which], .code = SI_KERNEL}});
  return ~which;
}

std::int64_t sys_getitimer(Call& call) {
  put_timer(call, interval_timer(call), call.arg[1], 1000);
  return 0;
}

std::int64_t sys_setitimer(Call& call) {
  const int id = interval_timer(call);
  TimerTimes times = call.arg[1] == 0 ? TimerTimes{} : call.get<TimerTimes>(call.arg[1]);
  for (Timespec& time : times)
    time.nanoseconds = std::clamp(time.nanoseconds, -billion, billion) * 1000;
  const Timers::Setting setting{to_cycles(call, times[0]), to_cycles(call, times[1])};
  if (call.arg[2] != 0) put_timer(call, id, call.arg[2], 1000);
  call.process.timers.set(id, setting);
  return 0;
}

std::int64_t sys_timer_create(Call& call) {
  struct Event {
    std::uint64_t value;
    int signal, how;
    ThreadId thread;
  };
  Timers& timers = call.process.timers;
  const int clock = call.integer(0);
  check_waitable(clock);
  const CpuClock cpu = cpu_clock(call, clock);
  if (timers.count() >= std::min(most_timers, call.process.signals.queue_limit)) return -EAGAIN;
  int id = 0;
  while (timers.exists(id)) ++id;
  const auto id_word = static_cast<std::uint64_t>(id);
  const Event event =
      call.arg[1] == 0 ? Event{id_word, SIGALRM, SIGEV_SIGNAL, 0} : call.get<Event>(call.arg[1]);
  const bool silent = event.how == SIGEV_NONE, directed = event.how == SIGEV_THREAD_ID;
  if (!silent && !directed && event.how != SIGEV_SIGNAL && event.how != SIGEV_THREAD)
    return -EINVAL;
  if (!silent && (event.signal < 1 || event.signal > Signals::last)) return -EINVAL;
  if (directed && call.process.scheduler.find(event.thread) == nullptr) return -EINVAL;
  call.put(call.arg[2], id);
  timers.create(id, {cpu,
                     {.number = silent ? 0 : event.signal,
                      .code = SI_TIMER,
                      .subject = id_word,
                      .value = event.value},
                     directed ? event.thread : 0,
                     origin_of(clock)});
  return 0;
}

int named_timer(const Call& call) {
  if (call.integer(0) < 0 || !call.process.timers.exists(call.integer(0))) throw Errno{EINVAL};
  return call.integer(0);
}

std::int64_t sys_timer_settime(Call& call) {
  const int id = named_timer(call);
  if (call.arg[2] == 0) return -EINVAL;
  const auto [interval, first] = call.get<TimerTimes>(call.arg[2]);
  const bool absolute = (call.integer(1) & TIMER_ABSTIME) != 0;
  Timers::Setting setting{to_cycles(call, interval), to_cycles(call, first)};
  if (absolute && setting.left != 0)
    setting.left = std::max<Cycle>(to_cycles(call, first, call.process.timers.at(id).origin), 1);
  if (call.arg[3] != 0) put_timer(call, id, call.arg[3], 1);
  call.process.timers.set(id, setting, absolute);
  return 0;
}

std::int64_t sys_timer_getoverrun(Call& call) {
  return call.process.timers.at(named_timer(call)).overruns;
}

std::int64_t sys_timer_gettime(Call& call) {
  put_timer(call, named_timer(call), call.arg[1], 1);
  return 0;
}

std::int64_t sys_timer_delete(Call& call) {
  call.process.timers.remove(named_timer(call));
  return 0;
}

}  // namespace

Cycle cycles_in(const Call& call, std::uint64_t seconds) {
  return to_cycles(
      call, {static_cast<std::int64_t>(std::min<std::uint64_t>(seconds, latest_second + 1)), 0});
}

Cycle deadline_after(Call& call, Address timespec) {
  const Cycle cycles = to_cycles(call, call.get<Timespec>(timespec));
  return cycles == never ? never : call.now() + cycles;
}

Cycle deadline_at(Call& call, Address timespec, int clock) {
  return to_cycles(call, call.get<Timespec>(timespec), origin_of(clock));
}

Timespec time_until(const Call& call, Cycle deadline) {
  if (deadline == never) return {latest_second + 1, 0};
  return call.to_time(deadline - std::min(deadline, call.now()));
}

std::span<const Syscall> time_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"nanosleep", sys_nanosleep},
      {"clock_gettime", sys_clock_gettime},
      {"clock_getres", sys_clock_getres},
      {"clock_nanosleep", sys_clock_nanosleep},
      {"gettimeofday", sys_gettimeofday},
      {"getitimer", sys_getitimer},
      {"setitimer", sys_setitimer},
      {"timer_create", sys_timer_create},
      {"timer_settime", sys_timer_settime},
      {"timer_gettime", sys_timer_gettime},
      {"timer_getoverrun", sys_timer_getoverrun},
      {"timer_delete", sys_timer_delete},
  });
  return calls;
}

}  // namespace farside
