#include "components/sst/refusal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <mutex>
#include <thread>

namespace SST {
// What SST's own fatal() ends with: it aborts every rank. Its header is not installed.
[[noreturn]] void SST_Exit(int exit_code);
}  // namespace SST

namespace farside::sst {
namespace {

// An abort ends the job at once, and mpirun drops whatever it has not yet read from a rank's pipe.
void await_reader_of_stderr() {
  constexpr int most_milliseconds = 1000;
  for (int waited = 0, unread = 0; waited < most_milliseconds; ++waited) {
    if (ioctl(STDERR_FILENO, FIONREAD, &unread) != 0 || unread == 0) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

void refuse(const std::string& message) {
  static std::mutex first_thread_only;
  first_thread_only.lock();
  std::cerr << "farside: " + message + "\n";
  await_reader_of_stderr();
  SST::SST_Exit(2);
}

}  // namespace farside::sst
