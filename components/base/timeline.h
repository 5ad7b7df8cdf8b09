// A node's one event queue, ordered by time, unit and sequence. There is no per-cycle clock.
//
// The engine activates a node at shared boundaries, and the node runs everything up to the next
// one. An arrival acts one NIC latency late, so a step up to that latency is exact for one hart.
// A node that has long been quiet takes longer steps, up to `node.quantum` and never more than
// 1/256 of its quiet time, which bounds how late its hart can notice an arrival.
//
// now() is the time of the running activity. It can go back within a step: harts take turns to
// run through it, and an arrival is served at its own time even if a hart has run past it.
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
    Cycle exact;    // The NIC's latency.
    Cycle quantum;  // The longest step.
    Cycle limit;    // Nothing happens at or after this cycle.
  };

  explicit Timeline(Steps steps)
      : steps_{std::min(steps.exact, steps.quantum), steps.quantum, steps.limit} {}

  Cycle now() const { return now_; }
  // Whose activity is running.
  Unit unit() const { return unit_; }
  // When the running activation began, which is the engine's own time.
  Cycle engine_now() const { return engine_now_; }
  // A hart may issue instructions before this cycle.
  Cycle hart_limit() const { return std::min(horizon_, devices_.next); }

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

  // Returns to exact steps, because the node is exchanging packets or its cores may be sharing.
  void stay_exact() {
    quiet_since_ = engine_now_;
    if (step_ == steps_.exact) return;
    step_ = steps_.exact;
    horizon_ = std::min(horizon_, (engine_now_ / step_ + 1) * step_);
  }

  // While a reply of unknown time is due, no event starts ahead of the engine's time.
  void expect_reply() { ++replies_due_; }
  void got_reply() { --replies_due_; }

  // Stops the node for good, even in the middle of an activation.
  void halt() { steps_.limit = horizon_ = 0; }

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
  }

  Cycle start_limit() const {
    return replies_due_ == 0 ? horizon_ : std::min(horizon_, engine_now_ + 1);
  }

  bool skip_to(Cycle cycle) {
    if (cycle >= std::min(start_limit(), devices_.next)) return false;
    if (unit_ < Unit::core && cycle > harts_.next) return false;
    now_ = cycle;
    return true;
  }

  Steps steps_;
  Cycle step_ = steps_.exact;
  Cycle now_ = 0;
  Cycle engine_now_ = 0;
  Cycle horizon_ = 0;
  Cycle quiet_since_ = 0;
  std::uint64_t sequence_ = 0;
  unsigned replies_due_ = 0;
  Unit unit_ = Unit::os;
  Queue devices_;
  Queue harts_;  // Kept apart so that one hart does not cut another's turn short.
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
