// Ending `sst` over bad input, with one plain message in place of SST's backtrace.
#pragma once

#include <string>

#include "components/base/text.h"

namespace farside::sst {

// Exits with 2, on every rank.
[[noreturn]] void refuse(const std::string& message);

// Runs `action`, and refuses the run if it throws InputError.
template <class Action>
auto or_refuse(const std::string& component, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    refuse(concat(component, ": ", error.what()));
  }
}

}  // namespace farside::sst
