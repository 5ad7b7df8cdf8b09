// Threads waiting on words of memory, woken in the order that they began to wait.
#pragma once

#include <list>

#include "components/os/scheduler.h"

namespace farside {

class Futexes {
 public:
  static constexpr std::uint32_t any_bits = ~std::uint32_t{0};

  explicit Futexes(Scheduler& scheduler) : scheduler_(scheduler) {}

  // The thread's `futex` stays set until it is woken or leaves.
  void join(Thread& thread, Address word, std::uint32_t bits) {
    waiters_.push_back({&thread, bits});
    thread.futex = word;
  }

  void leave(Thread& thread) {
    waiters_.remove_if([&](const Waiter& waiter) { return waiter.thread == &thread; });
    thread.futex = 0;
  }

  // Wakes up to `count` waiters, then moves up to `moves` more to `other`. Returns how many in all.
  std::int64_t wake(Address word, std::int64_t count, std::uint32_t bits = any_bits,
                    std::int64_t moves = 0, Address other = 0) {
    std::int64_t found = 0;
    for (auto next = waiters_.begin(); next != waiters_.end() && found < count + moves;) {
      const auto at = next++;
      Thread& thread = *at->thread;
      if (thread.futex != word || (at->bits & bits) == 0) continue;
      if (found++ >= count) {
        thread.futex = other;
        continue;
      }
      thread.futex = 0;
      waiters_.erase(at);
      if (thread.state == Thread::State::futex) scheduler_.wake(thread);
    }
    return found;
  }

 private:
  struct Waiter {
    Thread* thread;
    std::uint32_t bits;
  };

  Scheduler& scheduler_;
  std::list<Waiter> waiters_;
};

}  // namespace farside
