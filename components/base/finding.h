#pragma once

#include <optional>
#include <string>

#include "components/base/units.h"

namespace farside {

// Where a thread failed, waits or was stopped.
struct Finding {
  Cycle cycle = 0;
  Address pc = 0;
  std::string function;  // Empty if the program has no symbol there.
  std::optional<Address> address;
  std::string cause;
  std::string detail;  // Further lines, such as the registers.
};

}  // namespace farside
