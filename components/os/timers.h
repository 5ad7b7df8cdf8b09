// Interval timers and POSIX timers, which send a signal when they expire.
#pragma once

#include <map>

#include "components/os/signals.h"

namespace farside {

class Timers {
 public:
  struct Timer {
    int clock = 0;
    SignalInfo signal;    // Its number is 0 if it sends none.
    ThreadId thread = 0;  // Or 0 for the process.
    Cycle expires = never;
    Cycle interval = 0;
    Cycle next_check = never;
  };
  struct Setting {
    Cycle interval, left;  // A timer with none left is off.
  };

  // Timers on CPU time are checked once a `tick`, as Linux checks them.
  Timers(Timeline& timeline, Scheduler& scheduler, Signals& signals, Cycle tick)
      : timeline_(timeline), scheduler_(scheduler), signals_(signals), tick_(tick) {}

  std::size_t count() const { return timers_.size(); }
  bool exists(int id) const { return timers_.contains(id); }
  int clock(int id) const { return timers_.at(id).clock; }
  void create(int id, const Timer& timer) { timers_.emplace(id, timer); }
  void remove(int id);
  void clear();

  Setting get(int id) const;
  void set(int id, Setting setting);

 private:
  Cycle now(const Timer& timer) const;
  void arm(int id, Cycle expires);
  void check(std::uint64_t id);

  Timeline& timeline_;
  Scheduler& scheduler_;
  Signals& signals_;
  Cycle tick_;
  std::map<int, Timer> timers_;
};

}  // namespace farside
