#include "components/os/timers.h"

#include <ctime>

namespace farside {
namespace {

bool counts_cpu_time(const Timers::Timer& timer) { return timer.clock == CLOCK_PROCESS_CPUTIME_ID; }

// Such a timer may yet wake a process whose threads are all blocked.
bool will_signal(const Timers::Timer& timer) {
  return timer.expires != never && timer.signal.number != 0;
}

}  // namespace

Cycle Timers::now(const Timer& timer) const {
  return counts_cpu_time(timer) ? scheduler_.cpu_time() : timeline_.now();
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
  if (timer.expires == never) return {timer.interval, 0};
  return {timer.interval, std::max(timer.expires, now(timer) + 1) - now(timer)};
}

void Timers::set(int id, Setting setting) {
  Timer& timer = timers_.at(id);
  timer.interval = setting.interval == never ? 0 : setting.interval;
  arm(id, setting.left == 0 || setting.left == never ? never : now(timer) + setting.left);
}

void Timers::arm(int id, Cycle expires) {
  Timer& timer = timers_.at(id);
  scheduler_.expect_wakeups(will_signal(timer) ? -1 : 0, counts_cpu_time(timer));
  timer.expires = expires;
  scheduler_.expect_wakeups(will_signal(timer) ? 1 : 0, counts_cpu_time(timer));
  if (expires == never) return;
  // Events cannot be withdrawn, so a timer that is put off keeps the one that it has.
  const Cycle due = counts_cpu_time(timer) ? timeline_.now() + tick_ : expires;
  if (due >= timer.next_check) return;
  timer.next_check = due;
  timeline_.at<&Timers::check>(timer.next_check, Unit::os, this, id);
}

void Timers::check(std::uint64_t word) {
  const auto id = static_cast<int>(word);
  if (!exists(id) || timers_.at(id).next_check != timeline_.now()) return;
  Timer& timer = timers_.at(id);
  timer.next_check = never;
  if (now(timer) < timer.expires) return arm(id, timer.expires);

  Thread* thread = scheduler_.find(timer.thread);
  if (timer.signal.number != 0 && (thread != nullptr || timer.thread == 0))
    signals_.send(timer.signal, thread);
  if (timer.interval == 0) return arm(id, never);
  arm(id, timer.expires + ((now(timer) - timer.expires) / timer.interval + 1) * timer.interval);
}

}  // namespace farside
