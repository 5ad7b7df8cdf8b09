// Threads waiting on words of memory, woken in the order that they began to wait.
#pragma once

#include <list>

#include "components/os/scheduler.h"

namespace farside {

class Futexes {
 public:
  static constexpr std::uint32_t any_bits = ~std::uint32_t{0};

  Futexes(Scheduler& scheduler, const Areas& areas) : scheduler_(scheduler), areas_(areas) {}

  // The thread's `futex` stays set until it is woken or leaves.
  void join(Thread& thread, Address word, std::uint32_t bits) {
    waiters_.push_back({&thread, bits, key_of(word)});
    thread.futex = word;
  }

  void leave(Thread& thread) {
    waiters_.remove_if([&](const Waiter& waiter) { return waiter.thread == &thread; });
    thread.futex = 0;
  }

  // Wakes up to `count` waiters, then moves up to `moves` more to `other`. Returns how many in all.
  std::int64_t wake(Address word, std::int64_t count, std::uint32_t bits = any_bits,
                    std::int64_t moves = 0, Address other = 0) {
    const Key key = key_of(word);
    std::int64_t found = 0;
    for (auto next = waiters_.begin(); next != waiters_.end() && found < count + moves;) {
      const auto at = next++;
      Thread& thread = *at->thread;
      if (at->key.page != key.page || at->key.word != key.word || (at->bits & bits) == 0) continue;
      if (found++ >= count) {
        thread.futex = other;
        at->key = key_of(other);
        continue;
      }
      thread.futex = 0;
      waiters_.erase(at);
      if (thread.state == Thread::State::futex) scheduler_.wake(thread);
    }
    return found;
  }

 private:
  // A word of shared memory is the same futex wherever it is mapped.
  struct Key {
    Address word;                     // Its address, or else its place in the shared page.
    std::shared_ptr<std::byte> page;  // It keeps the page's backing alive.
  };
  struct Waiter {
    Thread* thread;
    std::uint32_t bits;
    Key key;
  };

  Key key_of(Address word) const {
    const Area* area = areas_.find(word);
    if (area == nullptr || !area->is_shared()) return {word};
    const std::uint64_t offset = area->offset + (page_of(word) - area->begin);
    if (!area->backing->holds(offset)) return {word};
    return {page_offset(word), {area->backing, area->backing->shared_page(offset)}};
  }

  Scheduler& scheduler_;
  const Areas& areas_;
  std::list<Waiter> waiters_;
};

}  // namespace farside
