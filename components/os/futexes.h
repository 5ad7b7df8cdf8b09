// Threads waiting on words of memory, woken in the order that they began to wait.
#pragma once

#include <algorithm>
#include <list>

#include "components/os/scheduler.h"

namespace farside {

class Futexes {
 public:
  static constexpr std::uint32_t any_bits = ~std::uint32_t{0};

  explicit Futexes(Scheduler& scheduler) : scheduler_(scheduler) {}

  void wait(Thread& thread, Address word, std::uint32_t bits, Cycle deadline) {
    std::erase(waiters_, thread.id);  // It may still be listed from a wait that timed out.
    waiters_.push_back(thread.id);
    thread.futex = word;
    thread.futex_bits = bits;
    scheduler_.block(thread, Thread::State::futex, deadline);
  }

  // Wakes up to `count` waiters, then moves up to `moves` more to `other`. Returns how many in all.
  std::int64_t wake(Address word, std::int64_t count, std::uint32_t bits = any_bits,
                    std::int64_t moves = 0, Address other = 0) {
    std::int64_t found = 0;
    for (auto at = waiters_.begin(); at != waiters_.end() && found < count + moves;) {
      Thread* thread = scheduler_.find(*at);
      if (thread == nullptr || thread->state != Thread::State::futex) {
        at = waiters_.erase(at);
        continue;
      }
      ++at;
      if (thread->futex != word || (thread->futex_bits & bits) == 0) continue;
      if (found++ < count) {
        scheduler_.set_result(*thread, 0);
        scheduler_.wake(*thread);
      } else {
        thread->futex = other;
      }
    }
    return found;
  }

 private:
  Scheduler& scheduler_;
  std::list<ThreadId> waiters_;
};

}  // namespace farside
