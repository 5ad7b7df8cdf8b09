// A core, as the node and the OS see it.
#pragma once

#include <cstdint>

#include "components/base/units.h"

namespace farside {

// The program that a node starts with. Nodes that hold the same one share its decoded blocks.
class SharedCode {
 public:
  // Functions are numbered from 1; 0 stands for code outside any.
  virtual std::uint32_t function_at(Address address) const = 0;
  virtual Address function_start(std::uint32_t function) const = 0;

 protected:
  ~SharedCode() = default;
};

class Core {
 public:
  virtual ~Core() = default;

  virtual void start() = 0;
  // Makes the core call Kernel::schedule() before its next instruction.
  virtual void interrupt() = 0;
  // Takes cycles from the running thread, if there is one, for an interrupt handler.
  virtual void steal(Cycle cycles) = 0;
  // The program has made or changed code: decode it again, and from now on for this core alone.
  virtual void forget_code() = 0;
  // Ends fast-forwarding, if `core.fast_forward` asked for it.
  virtual void begin_timing() = 0;
  // Brings the statistics up to date, counting a sleeping core's cycles up to `cycle`.
  virtual void settle(Cycle cycle) = 0;

  virtual Cycle cycle() const = 0;
  virtual std::uint64_t instructions() const = 0;
};

}  // namespace farside
