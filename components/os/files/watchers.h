// The threads that wait for a change in a pipe or a lock.
#pragma once

#include <set>

#include "components/base/thread_lender.h"

namespace farside {

class Scheduler;

class Watchers {
 public:
  void add(Scheduler& scheduler, ThreadId thread) {
    scheduler_ = &scheduler;
    threads_.insert(thread);
  }
  // Each then looks again, and must be added again if it goes on waiting.
  void wake();

 private:
  Scheduler* scheduler_ = nullptr;
  std::set<ThreadId> threads_;
};

}  // namespace farside
