// A vector unit, as its core sees it. It supplies only time: the core executes each instruction
// after the unit has timed it.
//
// The unit never suspends. Each call goes as far as it can and returns a Step, which says what the
// core must do before the instruction can go on. Nearly always the first Step is the last.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "components/base/memory_port.h"
#include "components/base/mmu.h"

namespace farside {

class VectorUnit {
 public:
  struct Step {
    enum class Need : std::uint8_t {
      nothing,      // The core may retire the instruction at `cycle`.
      reply,        // Call resume() once the unit or the L1 has heard from memory.
      translation,  // At `cycle`, translate `address` in mmu() and call translated().
      flush,        // An element faulted. Wait until idle(), and then for `cycle` more cycles.
    };

    Need need;
    Access access = Access::read;
    Cycle cycle = 0;
    Address address = 0;
  };

  class Client {
   public:
    // A time that was unknown may now be known.
    virtual void vector_progress(Cycle cycle) = 0;

   protected:
    ~Client() = default;
  };

  // The kernel moves the register file in this many instructions.
  static constexpr unsigned state_parts = 4;

  virtual ~VectorUnit() = default;

  // Reads its operands from the hart. `scalars` instructions come between it and the last.
  virtual Step start(std::uint32_t bits, Cycle now, std::uint64_t scalars) = 0;
  // Saves or restores one part of the registers, all of which the kernel keeps from `physical`.
  virtual Step move_state(unsigned part, Address physical, bool save, Cycle now) = 0;
  virtual Step resume() = 0;
  // `physical` is empty for a fault.
  virtual Step translated(std::optional<Address> physical, Cycle now) = 0;
  // When every instruction so far is done, perhaps `unknown`.
  virtual Cycle idle() const = 0;
  virtual Mmu& mmu() = 0;
  virtual void report_to(Client& client) = 0;

  // The earliest cycles for a scalar store [0] and load [1], perhaps `unknown`. A store's is never
  // the earlier.
  std::array<Cycle, 2> scalar_access_from{};
};

}  // namespace farside
