// Clocks and sleeps. Every clock reads simulated time, and the calendar starts on 1 January 2025.
#include <ctime>

#include "components/os/syscalls/call.h"

namespace farside {
namespace {

constexpr std::int64_t billion = 1'000'000'000;
constexpr std::int64_t calendar_start = 1'735'689'600;
// Later than this, a timeout would overflow SST's 64-bit picoseconds, so it counts as never.
constexpr std::int64_t latest_second = 8'000'000;

std::int64_t origin_of(int clock) {
  if (clock > CLOCK_TAI) throw Errno{EINVAL};
  const bool calendar =
      clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  return calendar ? calendar_start : 0;
}

Timespec read_clock(const Call& call, int clock) {
  const NodeContext& node = call.process.node;
  const auto nanoseconds = static_cast<std::int64_t>(node.clock.nanoseconds(node.timeline.now()));
  return {origin_of(clock) + nanoseconds / billion, nanoseconds % billion};
}

Cycle to_cycles(Call& call, Address address, std::int64_t origin) {
  const auto time = call.get<Timespec>(address);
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
  origin_of(call.integer(0));
  if (call.arg[1] != 0) call.put(call.arg[1], Timespec{0, 1});
  return 0;
}

std::int64_t sys_gettimeofday(Call& call) {
  const Timespec now = read_clock(call, CLOCK_REALTIME);
  if (call.arg[0] != 0) call.put(call.arg[0], std::array{now.seconds, now.nanoseconds / 1000});
  if (call.arg[1] != 0) call.put(call.arg[1], std::array{0, 0});
  return 0;
}

std::int64_t sleep_until(Call& call, Cycle deadline) {
  call.process.scheduler.block(call.thread, Thread::State::sleep, deadline);
  return 0;
}

std::int64_t sys_nanosleep(Call& call) {
  return sleep_until(call, deadline_after(call, call.arg[0]));
}

std::int64_t sys_clock_nanosleep(Call& call) {
  const bool absolute = (call.integer(1) & TIMER_ABSTIME) != 0;
  return sleep_until(call, absolute ? deadline_at(call, call.arg[2], call.integer(0))
                                    : deadline_after(call, call.arg[2]));
}

}  // namespace

Cycle deadline_after(Call& call, Address timespec) {
  const Cycle cycles = to_cycles(call, timespec, 0);
  return cycles == never ? never : call.process.node.timeline.now() + cycles;
}

Cycle deadline_at(Call& call, Address timespec, int clock) {
  return to_cycles(call, timespec, origin_of(clock));
}

std::span<const Syscall> time_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {101, sys_nanosleep},
      {113, sys_clock_gettime},
      {114, sys_clock_getres},
      {115, sys_clock_nanosleep},
      {169, sys_gettimeofday},
  });
  return calls;
}

}  // namespace farside
