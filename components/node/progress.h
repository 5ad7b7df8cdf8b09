// With FARSIDE_PROGRESS set, each process says on standard error, about once a second, how far its
// nodes have come. The Python package turns that into a progress bar. A process that finds
// its listener dead stops the run as Ctrl-C would, so that none is left behind.
#pragma once

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "components/base/text.h"
#include "components/base/units.h"

namespace farside {

class Progress {
 public:
  // Tells the listener that the result folder is this run's, and not that of another.
  static void started() {
    if (wanted()) say(0);
  }

  // Cheap enough for every activation of a node.
  void reached(Cycle cycle) {
    if (++calls_ == 0) tell(cycle);
  }

 private:
  static bool wanted() {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable during a run.
    static const bool is_set = std::getenv("FARSIDE_PROGRESS") != nullptr;
    return is_set;
  }

  static bool say(Cycle cycle) {
    return (std::cerr << concat("farside: at cycle ", cycle, "\n")).good();
  }

  [[gnu::noinline]] static void tell(Cycle cycle) {
    using Host = std::chrono::steady_clock;
    constexpr std::chrono::seconds interval{1};
    if (!wanted()) return;
    const Host::time_point now = Host::now();
    static std::atomic<Host::time_point> due = now + interval;
    Host::time_point seen = due;
    if (now < seen || !due.compare_exchange_strong(seen, now + interval)) return;
    if (say(cycle) || errno != EPIPE) return;
    due = Host::time_point::max();  // SST dies of a second signal.
    std::raise(SIGTERM);
  }

  std::uint8_t calls_ = 0;  // Wraps, so that the host's clock is read once in 256 calls.
};

}  // namespace farside
