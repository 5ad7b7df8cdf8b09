#include "components/os/files/watchers.h"

#include "components/os/scheduler.h"

namespace farside {

void Watchers::wake() {
  for (const ThreadId id : std::exchange(threads_, {})) {
    Thread* thread = scheduler_->find(id);
    if (thread != nullptr && thread->state == Thread::State::file) scheduler_->wake(*thread);
  }
}

}  // namespace farside
