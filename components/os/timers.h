// Interval timers and POSIX timers, which send a signal when they expire.
//
// As in Linux, a POSIX timer has at most one signal pending. It rests until that is taken, and the
// periods that have passed meanwhile are its overruns.
#pragma once

#include <map>

#include "components/os/signals.h"

namespace farside {

// Whose CPU time a clock counts: a thread's, or the process's if it is 0. Empty for simulated time.
using CpuClock = std::optional<ThreadId>;

class Timers {
 public:
  // The kernel's own timers have negative ids. Interval timers take the first three.
  static constexpr int soft_cpu_limit = -4, hard_cpu_limit = -5;

  struct Timer {
    CpuClock cpu;
    SignalInfo signal;        // Its number is 0 if it sends none.
    ThreadId thread = 0;      // Or 0 for the process.
    std::int64_t origin = 0;  // The second at which its clock starts.
    Cycle expires = never;
    Cycle interval = 0;
    Cycle next_check = never;
    bool pending = false;  // Its signal has yet to be taken.
    bool resting = false;
    int overruns = 0;  // Before the signal that was last taken.
  };
  struct Setting {
    Cycle interval, left;  // A timer with none left is off.
  };

  // Timers on CPU time are checked once a `tick`, as Linux checks them.
  Timers(Timeline& timeline, Scheduler& scheduler, Signals& signals, Cycle tick);

  // What a clock reads. A thread that has exited reads 0.
  Cycle now(CpuClock cpu) const;
  // When to look again at a CPU clock that has so far to go: whole ticks from now.
  Cycle next_look(Cycle left) const {
    return std::max<Cycle>(left / scheduler_.core_count() / tick_, 1) * tick_;
  }

  std::size_t count() const { return timers_.size(); }
  bool exists(int id) const { return timers_.contains(id); }
  const Timer& at(int id) const { return timers_.at(id); }
  void create(int id, const Timer& timer) { timers_.emplace(id, timer); }
  void remove(int id);
  void clear();

  Setting get(int id) const;
  // If `absolute`, the setting's `left` is a reading of the timer's clock.
  void set(int id, Setting setting, bool absolute = false);

 private:
  void arm(int id, Cycle expires, bool resting = false);
  void check(std::uint64_t id);
  // Moves a periodic timer that has expired to its next period. Returns how many it skipped.
  std::uint64_t advance(int id);
  void taken(SignalInfo& info);

  Timeline& timeline_;
  Scheduler& scheduler_;
  Signals& signals_;
  Cycle tick_;
  std::map<int, Timer> timers_;
};

}  // namespace farside
