// Where a function keeps its caller's registers, found by following its instructions from its
// entry. That needs only the symbol table: RISC-V compilers often leave out frame pointers and
// unwind tables.
#pragma once

#include <optional>

#include "components/base/address_space.h"
#include "components/base/core.h"

namespace farside {

// Offsets are from the frame's base, which is the caller's sp.
struct FrameLayout {
  std::optional<std::int64_t> sp;  // Empty if it has moved by a variable amount.
  bool fp_is_base = false;
  bool ra_is_intact = false;
  std::optional<std::int64_t> saved_ra, saved_fp;
};

// At the instruction that holds the byte at `pc`, which must be in a function.
std::optional<FrameLayout> frame_layout(AddressSpace& space, const SharedCode& code, Address pc);

}  // namespace farside
