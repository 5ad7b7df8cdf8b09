// Puts harts to sleep and wakes them: events, the workers' barrier and one mutex.
#pragma once

#include <deque>
#include <vector>

#include "components/accelerator/agent.h"

namespace farside::accelerator {

class EventUnit {
 public:
  void add(Agent& hart) { harts_.push_back(&hart); }

  Task<> wait_for_event(unsigned hart) {
    if ((events_ >> hart & 1) == 0) co_await harts_[hart]->sleep(Awaits::event);
    events_ &= ~(std::uint64_t{1} << hart);
  }
  void send_event(unsigned hart, Cycle cycle) {
    events_ |= std::uint64_t{1} << hart;
    harts_[hart]->wake(Awaits::event, cycle);
  }

  // Every hart but the last takes part.
  Task<> barrier(Agent& hart) {
    if (++arrived_ < harts_.size() - 1) {
      co_await hart.sleep(Awaits::barrier);
      co_return;
    }
    arrived_ = 0;
    for (Agent* other : harts_) other->wake(Awaits::barrier, hart.cycle);
  }

  Task<> lock(Agent& hart) {
    lockers_.push_back(&hart);
    if (lockers_.size() > 1) co_await hart.sleep(Awaits::mutex);
  }
  // Does nothing unless the hart holds the mutex.
  void unlock(const Agent& hart) {
    if (lockers_.empty() || lockers_.front() != &hart) return;
    lockers_.pop_front();
    if (!lockers_.empty()) lockers_.front()->wake(Awaits::mutex, hart.cycle);
  }

 private:
  std::vector<Agent*> harts_;
  std::uint64_t events_ = 0;
  std::size_t arrived_ = 0;
  std::deque<Agent*> lockers_;  // The first holds the mutex.
};

}  // namespace farside::accelerator
