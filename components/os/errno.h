#pragma once

#include <cerrno>
#include <string>

namespace farside {

// Thrown by a handler, or by a bad guest pointer, to fail the system call.
struct Errno {
  int code;
};

// Thrown to end the whole run, for a cause that the guest should not work around.
struct Fatal {
  std::string cause;
};

}  // namespace farside
