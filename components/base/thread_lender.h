// What the migration firmware asks of the OS, which lends it threads for the cores that the
// scheduler cannot see. A lent thread is on one of those, or on no core at all.
#pragma once

#include <cstdint>
#include <functional>

#include "components/base/kernel.h"

namespace farside {

using ThreadId = std::uint32_t;

class ThreadLender {
 public:
  // Kernel work that a thread brings home. It is done on the core that next holds the thread.
  using Errand = std::function<void(CoreId, Bill&)>;

  // The system call that asks for a core with the extensions in a0. farside.h has the same number.
  static constexpr std::uint64_t hint_call = 9500;

  // The OS profile's path lengths, in the order of a round trip.
  struct Costs {
    Cycle illegal, send, accept, release, receive, wake;
  };

  virtual Costs costs() const = 0;
  // Physical memory for good, of which only the addresses matter.
  virtual Address set_aside(Bytes size) = 0;

  // Saves the registers of the core's thread, and keeps it from the scheduler.
  virtual ThreadId lend(CoreId core, Bill& bill) = 0;
  // Puts a lent thread on a hidden core that has none.
  virtual void place(ThreadId thread, CoreId core, Bill& bill) = 0;
  // The scheduler has the thread again. The errand may be null.
  virtual void give_back(ThreadId thread, Errand errand) = 0;

  // After this nothing is lent, placed or given back.
  virtual bool has_ended() const = 0;
  // These are about the core's thread.
  virtual bool has_signal(CoreId core) = 0;
  virtual bool waits_for_store(CoreId core) const = 0;
  // Region markers and the allocation engine's instructions need no kernel, so any core may pass
  // them on.
  virtual bool needs_kernel(std::uint64_t call) const = 0;
  virtual bool needs_kernel(const isa::Trap& trap) const = 0;

 protected:
  ~ThreadLender() = default;
};

}  // namespace farside
