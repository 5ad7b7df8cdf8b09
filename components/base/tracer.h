// Where a node's units report what they do, for the timeline and the instruction trace. A node that
// is not traced has none, so a unit checks its pointer before doing any work for it.
#pragma once

#include <cstdint>
#include <string_view>

#include "components/base/units.h"

namespace farside {

class Tracer {
 public:
  // Shorter stalls would crowd the timeline.
  static constexpr Cycle shortest_stall = 16;

  // Whether anything from `begin` to `end` would be kept: on the timeline, or of instructions.
  virtual bool wants(Cycle begin, Cycle end) const = 0;
  virtual bool wants_instructions(Cycle begin, Cycle end) const = 0;
  // Something on the timeline. Spans of one track may overlap.
  virtual void span(std::string_view track, std::string_view name, Cycle begin, Cycle end,
                    std::string_view detail) = 0;
  // The core is in this function from now on, or in none if it is 0.
  virtual void enter_function(CoreId core, std::uint32_t function, Cycle cycle) = 0;
  // A stall may come in pieces. `cause` must outlive the run.
  virtual void stall(CoreId core, std::string_view cause, Cycle begin, Cycle end) = 0;
  // An instruction that retired, and the cycle in which the core took it up.
  virtual void instruction(CoreId core, Cycle cycle, Address pc, std::uint32_t bits,
                           std::string_view assembly) = 0;

 protected:
  ~Tracer() = default;
};

}  // namespace farside
