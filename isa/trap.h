#pragma once

#include <cstdint>

#include "components/base/units.h"

namespace farside::isa {

struct Trap {
  enum class Cause : std::uint8_t { access, misaligned, illegal, breakpoint };

  Cause cause;
  Address value = 0;  // The address, or the bits of an illegal instruction.
  Access access = Access::read;
};

}  // namespace farside::isa
