#include "components/sst/refusal.h"

#include <iostream>
#include <mutex>

namespace SST {
// What SST's own fatal() ends with: it aborts every rank. Its header is not installed.
[[noreturn]] void SST_Exit(int exit_code);
}  // namespace SST

namespace farside::sst {

void refuse(const std::string& message) {
  static std::mutex first_thread_only;
  first_thread_only.lock();
  std::cerr << "farside: " + message + "\n";
  SST::SST_Exit(2);
}

}  // namespace farside::sst
