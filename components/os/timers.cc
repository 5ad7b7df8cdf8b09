#include "components/os/timers.h"

#include <climits>

namespace farside {
namespace {

// Such a timer may yet wake a process whose threads are all blocked.
bool will_signal(const Timers::Timer& timer) {
  return timer.expires != never && timer.signal.number != 0 && !timer.resting;
}

}  // namespace

Timers::Timers(Timeline& timeline, Scheduler& scheduler, Signals& signals, Cycle tick)
    : timeline_(timeline), scheduler_(scheduler), signals_(signals), tick_(tick) {
  signals.timer_signal_taken = [this](SignalInfo& info) { taken(info); };
}

Cycle Timers::now(CpuClock cpu) const {
  if (!cpu) return timeline_.now();
  if (*cpu == 0) return scheduler_.cpu_time();
  const Thread* thread = scheduler_.find(*cpu);
  return thread == nullptr ? 0 : scheduler_.cpu_time(*thread);
}

void Timers::remove(int id) {
  arm(id, never);
  timers_.erase(id);
}

void Timers::clear() {
  while (!timers_.empty()) remove(timers_.begin()->first);
}

Timers::Setting Timers::get(int id) const {
  const Timer& timer = timers_.at(id);
  const Cycle reading = now(timer.cpu);
  if (timer.expires == never) return {timer.interval, 0};
  if (reading < timer.expires) return {timer.interval, timer.expires - reading};
  if (timer.interval == 0) return {0, will_signal(timer) ? 1U : 0U};
  return {timer.interval, timer.interval - (reading - timer.expires) % timer.interval};
}

void Timers::set(int id, Setting setting, bool absolute) {
  Timer& timer = timers_.at(id);
  timer.interval = setting.interval == never || setting.left == 0 ? 0 : setting.interval;
  timer.overruns = 0;
  const bool off = setting.left == 0 || setting.left == never;
  arm(id, off ? never : setting.left + (absolute ? 0 : now(timer.cpu)));
}

void Timers::arm(int id, Cycle expires, bool resting) {
  Timer& timer = timers_.at(id);
  if (will_signal(timer)) scheduler_.expect_wakeups(-1, timer.cpu.has_value());
  timer.expires = expires;
  timer.resting = resting;
  if (!will_signal(timer)) return;
  scheduler_.expect_wakeups(1, timer.cpu.has_value());
  const Cycle left = expires - std::min(expires, now(timer.cpu));
  // Events cannot be withdrawn, so a timer that is put off keeps the one that it has.
  const Cycle due = timeline_.now() + (timer.cpu ? next_look(left) : std::max<Cycle>(left, 1));
  if (due >= timer.next_check) return;
  timer.next_check = due;
  timeline_.at<&Timers::check>(timer.next_check, Unit::os, this, id);
}

void Timers::check(std::uint64_t word) {
  const auto id = static_cast<int>(word);
  if (!exists(id) || timers_.at(id).next_check != timeline_.now()) return;
  Timer& timer = timers_.at(id);
  timer.next_check = never;
  if (!will_signal(timer)) return;
  const auto has_exited = [&](ThreadId thread) {
    return thread != 0 && scheduler_.find(thread) == nullptr;
  };
  if (has_exited(timer.thread) || has_exited(timer.cpu.value_or(0))) return arm(id, never);
  if (now(timer.cpu) < timer.expires) return arm(id, timer.expires);

  if (id < 0) {
    signals_.send(timer.signal);
  } else if (!timer.pending) {
    timer.pending = signals_.send_for_timer(timer.signal, scheduler_.find(timer.thread));
  }
  if (timer.interval == 0) return arm(id, never);
  if (timer.pending) return arm(id, timer.expires, true);
  advance(id);
}

std::uint64_t Timers::advance(int id) {
  const Timer& timer = timers_.at(id);
  const std::uint64_t skipped =
      (std::max(now(timer.cpu), timer.expires) - timer.expires) / timer.interval;
  arm(id, timer.expires + (skipped + 1) * timer.interval);
  return skipped;
}

// The signal holds the timer's id, and then its overruns.
void Timers::taken(SignalInfo& info) {
  const auto id = static_cast<int>(info.subject);
  if (!exists(id) || !std::exchange(timers_.at(id).pending, false)) return;
  Timer& timer = timers_.at(id);
  timer.overruns =
      timer.resting ? static_cast<int>(std::min<std::uint64_t>(advance(id), INT_MAX)) : 0;
  info.subject |= static_cast<std::uint64_t>(timer.overruns) << 32;
}

}  // namespace farside
