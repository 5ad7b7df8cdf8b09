// Instructions as text, for traces and crash reports.
#pragma once

#include <string>

#include "isa/hart.h"
#include "isa/xbgas.h"

namespace farside::isa {

// Such as "addi a0, a0, 1", also for extensions that no core has. "unknown" if it is none of those.
std::string assembly_of(std::uint32_t bits, xbgas::Dialect dialect, const Hart& hart);

// The standard extensions beyond RV64GCV that have this instruction, such as "Zfhmin or Zfh", or
// nothing. It is slow.
std::string other_extensions_with(std::uint32_t bits);

}  // namespace farside::isa
