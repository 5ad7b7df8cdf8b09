// The time that something already done will take, and the queue in which it is spent.
#pragma once

#include <coroutine>
#include <deque>
#include <vector>

#include "components/base/memory_port.h"
#include "components/base/task.h"
#include "components/base/timeline.h"

namespace farside::alloc {

struct Work {
  enum class Kind : std::uint8_t { read, write, posted_write };  // Nobody waits for the last.

  struct Step {
    Cycle after;  // The step before.
    Address physical;
    Bytes size;
    Kind kind;
  };

  void access(Address physical, Bytes size, Kind kind) {
    steps.push_back({std::exchange(cycles, 0), physical, size, kind});
  }

  std::vector<Step> steps;
  Cycle cycles = 0;  // After the last step.
};

// A unit that does one Work at a time, in order of arrival. A step's lines go out one a cycle.
class WorkQueue final : private MemoryClient {
 public:
  WorkQueue(Timeline& timeline, Bytes line) : timeline_(timeline), line_(line) {}
  void connect(MemoryPort& memory) { memory_ = &memory; }

  // Ends when the work has. Returns the cycles that it waited for its turn.
  Task<Cycle> serve(const Work& work);

 private:
  // A coroutine that is resumed as the unit that it was.
  struct Sleeper {
    struct Awaiter : std::suspend_always {
      void await_suspend(std::coroutine_handle<> sleeping) const { sleeper.handle = sleeping; }
      Sleeper& sleeper;
    };
    Awaiter sleep() { return {{}, *this}; }

    Unit unit;
    std::coroutine_handle<> handle;
  };

  void issue(const Work::Step& step);
  void completed(std::uint32_t token, Cycle cycle) override;
  void wake(const Sleeper& sleeper) { timeline_.resume_at(now_, sleeper.unit, sleeper.handle); }

  Timeline& timeline_;
  Bytes line_;
  MemoryPort* memory_ = nullptr;
  Cycle now_ = 0;  // How far the unit has got.
  bool busy_ = false;
  std::deque<const Sleeper*> waiting_;
  unsigned replies_due_ = 0;
  const Sleeper* served_ = nullptr;
};

}  // namespace farside::alloc
