#pragma once

#include <cerrno>

namespace farside {

// Thrown by a handler, or by a bad guest pointer, to fail the system call.
struct Errno {
  int code;
};

}  // namespace farside
