// What cores and the NIC ask of the operating system.
//
// The kernel acts at once and writes what that would have cost on a Bill. The unit that entered
// it then spends the time, so the kernel itself never waits.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "components/base/address_space.h"
#include "components/base/origin.h"
#include "components/base/task.h"
#include "isa/trap.h"

namespace farside {

struct Bill {
  struct Traffic {
    Address physical;
    Bytes size;
    bool write;  // Each 8 bytes is one more instruction, through the caches.
  };

  // All the vector registers, moved by the vector unit to or from contiguous memory.
  struct VectorState {
    Address physical;
    bool save;
  };

  Cycle cycles = 0;
  std::vector<Traffic> traffic;
  std::vector<VectorState> vector_states;
  bool displaces = false;  // The kernel's own working set takes over the core's L1s and TLBs.
  bool drains = false;     // It ends with a fence, even on a core without timing.
  // Work of the allocation engine to start and wait for, in order, after the rest.
  std::vector<std::function<Task<>()>> waits;
  Origin origin;  // Filled in by whoever enters the kernel.
};

// What a core does next.
struct Turn {
  enum class Kind : std::uint8_t { run, wait, idle };  // `wait` is a thread in wrs.nto.
  Kind kind;
  Reserver thread = nobody;
  bool switched = false;  // The hart now holds another thread, or another pc.
};

// A remote access that cannot complete. It ends the run.
struct RemoteFault {
  CoreId core;
  Address pc;
  Address return_address;  // What ra held at `pc`.
  Cycle issued;
  Address address;
  std::string cause;
};

// Calls are made at the timeline's current cycle, with the thread's state in the core's hart.
class Kernel {
 public:
  virtual ~Kernel() = default;

  // A core asks after each entry below, and whenever it is interrupted.
  virtual Turn schedule(CoreId core, Bill& bill) = 0;
  // The hart's pc is already past the ecall.
  virtual void system_call(CoreId core, Bill& bill) = 0;
  // A trap that no page fault could resolve.
  virtual void trap(CoreId core, const isa::Trap& trap, Bill& bill) = 0;
  // The running thread sleeps until its reservation breaks.
  virtual void wait_for_store(CoreId core) = 0;
  // False if the access is not allowed.
  virtual bool page_fault(Address address, Access access, Bill& bill) = 0;
  // A device's fault interrupted a core for this long.
  virtual void charge_interrupt(Cycle cycles) = 0;
  virtual void remote_fault(const RemoteFault& fault) = 0;

  // Where the namespace table keeps its 8-byte entry for `id`, or 0 if it has none. An entry is
  // the namespace's node plus one, or 0 for an unknown namespace.
  virtual Address namespace_entry(std::uint64_t id) = 0;
};

}  // namespace farside
