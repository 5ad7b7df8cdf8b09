// A node's one event queue, ordered by time, unit and sequence. There is no per-cycle clock.
//
// The engine activates a node at shared boundaries, and the node runs everything up to the next
// one. An arrival acts one NIC latency late, so a step up to that latency misses nothing.
//
// Within a step, a hart runs ahead of the other harts by at most `lead`, and only over what they
// cannot observe. Before anything else it must reach() the cycle, or wait until() it.
//
// now() is the time of the running activity. It goes back when harts take turns.
#pragma once

#include <algorithm>
#include <coroutine>
#include <cstdint>
#include <queue>
#include <utility>
#include <vector>

#include "components/base/units.h"

namespace farside {

// Orders events of one cycle. Core N is `core + N`.
enum class Unit : std::uint8_t { arrival, nic, os, core };

class Timeline {
 public:
  struct Steps {
    Cycle length;
    Cycle lead;   // `never` for a node with one hart.
    Cycle limit;  // Nothing happens at or after this cycle.
  };

  explicit Timeline(Steps steps) : steps_(steps) {}

  Cycle now() const { return now_; }
  // Whose activity is running.
  Unit unit() const { return unit_; }
  // When the running activation began, which is the engine's own time.
  Cycle engine_now() const { return engine_now_; }
  // The running hart may issue instructions before this cycle. It falls as events are added.
  const Cycle& hart_limit() const { return hart_limit_; }
  Cycle lead() const { return steps_.lead; }
  // When the next unit other than a hart acts, or `never`.
  Cycle next_device_event() const { return devices_.next; }

  // Moves the running hart on to `cycle`, unless anything else must come first.
  bool reach(Cycle cycle) {
    if (cycle >= hart_limit_ || !precedes_harts(cycle)) return false;
    // Another hart may be waiting for a reply that comes sooner.
    if (steps_.lead != never && cycle >= start_limit()) return false;
    now_ = std::max(now_, cycle);
    return true;
  }

  // Calls `(object->*Method)(argument)` at `cycle`.
  template <auto Method, class Object>
  void at(Cycle cycle, Unit unit, Object* object, std::uint64_t argument = 0) {
    push(cycle, unit, object, argument,
         [](void* target, std::uint64_t value) { (static_cast<Object*>(target)->*Method)(value); });
  }

  void resume_at(Cycle cycle, Unit unit, std::coroutine_handle<> waiter) {
    push(cycle, unit, waiter.address(), 0, [](void* address, std::uint64_t /*unused*/) {
      std::coroutine_handle<>::from_address(address).resume();
    });
  }

  // `co_await until(cycle)` continues there, without suspending if nothing else comes first.
  auto until(Cycle cycle) {
    struct Awaiter {
      Timeline& timeline;
      Cycle cycle;
      bool await_ready() const { return timeline.skip_to(cycle); }
      void await_suspend(std::coroutine_handle<> waiter) const {
        timeline.resume_at(cycle, timeline.unit_, waiter);
      }
      void await_resume() const {}
    };
    return Awaiter{*this, std::max(cycle, now_)};
  }

  // While a reply of unknown time is due, no event starts ahead of the engine's time. Nor does a
  // hart run ahead of a device that may be waiting for one.
  void expect_reply() {
    ++replies_due_;
    device_waits_ = device_waits_ || unit_ < Unit::core;
    limit_harts();
  }
  void got_reply() {
    if (--replies_due_ == 0) device_waits_ = false;
  }

  // Stops the node for good, even in the middle of an activation.
  void halt() { steps_.limit = horizon_ = hart_limit_ = 0; }

  // For the node: catch up with the engine, before a delivery or an activation.
  void enter(Cycle engine_now) { now_ = engine_now_ = engine_now; }
  // For the node: run every event that may start in this step.
  void run();
  // For the node: when the engine must next activate it, or `never`.
  Cycle next_activation() const;
  bool reached_limit() const { return engine_now_ >= steps_.limit; }

 private:
  using Action = void (*)(void*, std::uint64_t);
  static constexpr unsigned unit_shift = 56;

  struct Event {
    Cycle cycle;
    std::uint64_t order;  // The unit, then a sequence number.
    Action action;
    void* object;
    std::uint64_t argument;

    bool operator<(const Event& other) const {  // Later, since the heap yields its greatest.
      return cycle != other.cycle ? cycle > other.cycle : order > other.order;
    }
  };

  struct Queue {
    std::priority_queue<Event> events;
    Cycle next = never;
  };

  void push(Cycle cycle, Unit unit, void* object, std::uint64_t argument, Action action) {
    Queue& queue = unit >= Unit::core ? harts_ : devices_;
    const std::uint64_t order = std::uint64_t{static_cast<std::uint8_t>(unit)} << unit_shift;
    queue.events.push({cycle, order | sequence_++, action, object, argument});
    queue.next = std::min(queue.next, cycle);
    limit_harts();
  }

  void limit_harts() {
    const Cycle replies = replies_due_ == 0 ? never : engine_now_ + 1;
    hart_limit_ = std::min({horizon_, devices_.next, device_waits_ ? replies : never});
    if (steps_.lead == never) return;
    const Cycle slowest = std::min(harts_.next, replies);
    if (slowest < hart_limit_) hart_limit_ = std::min(hart_limit_, slowest + steps_.lead);
  }

  // Whether the running unit's event at this cycle would come before every queued hart's.
  bool precedes_harts(Cycle cycle) const {
    if (cycle != harts_.next) return cycle < harts_.next;
    return static_cast<std::uint8_t>(unit_) < harts_.events.top().order >> unit_shift;
  }

  Cycle start_limit() const {
    return replies_due_ == 0 ? horizon_ : std::min(horizon_, engine_now_ + 1);
  }

  bool skip_to(Cycle cycle) {
    if (cycle >= std::min(start_limit(), devices_.next) || !precedes_harts(cycle)) return false;
    now_ = cycle;
    return true;
  }

  Steps steps_;
  Cycle now_ = 0;
  Cycle engine_now_ = 0;
  Cycle horizon_ = 0;
  Cycle hart_limit_ = 0;
  std::uint64_t sequence_ = 0;
  unsigned replies_due_ = 0;
  bool device_waits_ = false;
  Unit unit_ = Unit::os;
  Queue devices_;
  Queue harts_;  // Kept apart, since a hart may pass these.
};

// Where one coroutine sleeps until it is notified. The sleeper rechecks what it was waiting for.
class Wakeup {
 public:
  Wakeup(Timeline& timeline, Unit unit) : timeline_(timeline), unit_(unit) {}

  void notify(Cycle cycle) {
    if (sleeper_) timeline_.resume_at(cycle, unit_, std::exchange(sleeper_, {}));
  }

  auto sleep() {
    struct Awaiter : std::suspend_always {
      Wakeup& wakeup;
      void await_suspend(std::coroutine_handle<> sleeper) const { wakeup.sleeper_ = sleeper; }
    };
    return Awaiter{{}, *this};
  }

 private:
  Timeline& timeline_;
  Unit unit_;
  std::coroutine_handle<> sleeper_;
};

}  // namespace farside
