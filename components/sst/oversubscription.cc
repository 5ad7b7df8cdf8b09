#include "components/sst/oversubscription.h"

#include "components/sst/sst.h"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <thread>
#include <unordered_map>
#include <vector>

#include "components/base/text.h"
#include "components/sst/mpi_check.h"
#include "components/sst/sst_options.h"

namespace farside::sst {

// SST::Simulation::instanceVec_ and instanceMap, whose header is not installed. A rank fills both
// before time starts, and empties the map before MPI_Finalize.
extern std::vector<SST::Simulation*> simulations_begun asm("_ZN3SST10Simulation12instanceVec_E");
extern std::unordered_map<std::thread::id, SST::Simulation*> simulations_running asm(
    "_ZN3SST10Simulation11instanceMapE");

namespace {

bool simulation_is_over() { return !simulations_begun.empty() && simulations_running.empty(); }

// As the `mpirun` of MPICH and its relatives says. Open MPI's ranks yield by themselves.
long ranks_on_this_host() noexcept {
  const char* const count = std::getenv("MPI_LOCALNRANKS");  // NOLINT(concurrency-mt-unsafe)
  return count != nullptr ? std::strtol(count, nullptr, 10) : 1;
}

long cores_of_host() noexcept { return sysconf(_SC_NPROCESSORS_ONLN); }

long cores_of_rank() noexcept {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                             : cores_of_host();
}

// Yielding is the quickest way to another rank, but hands any other program a whole time slice. So
// after a yield that took long, the rank naps for a while instead.
void give_way() {
  using namespace std::chrono_literals;
  using HostClock = std::chrono::steady_clock;
  static HostClock::time_point nap_until;
  const HostClock::time_point start = HostClock::now();
  if (start < nap_until) return std::this_thread::sleep_for(10us);
  sched_yield();
  const HostClock::duration lost = HostClock::now() - start;
  if (lost < 1ms) return;
  prctl(PR_SET_TIMERSLACK, 1000);  // Or Linux would pad each nap by 50 us.
  nap_until = start + lost + std::min<HostClock::duration>(10 * lost, 50ms);
}

// MPICH 4.3 calls a function of ours each time that a waiting rank polls, until that returns 1.
// MPI_Finalize waits for it to do so.
bool yield_while_waiting() noexcept {
  constexpr int no_stream = 0x3c000000;
  using Poll = int (*)(void*);
  const auto poll_with = mpi_function<Poll, void*, int>("MPIX_Async_start");
  int is_initialised = 0;  // It is not under sst-info.
  if (poll_with != nullptr) mpi_function<int*>("MPI_Initialized")(&is_initialised);
  const Poll yield = [](void*) {
    give_way();
    return simulation_is_over() ? 1 : 0;
  };
  return is_initialised != 0 && poll_with(yield, nullptr, no_stream) == 0;
}

// SST loads the library on every rank, even on one that it gives no component.
const bool ranks_yield = ranks_on_this_host() > 1 && ranks_on_this_host() > cores_of_rank() &&
                         yield_while_waiting();

}  // namespace

// Ranks may be bound to cores of their own, so only the whole host limits them for certain.
void refuse_oversubscription() {
  const long ranks = ranks_on_this_host(), threads = threads_per_rank();
  const bool too_many_for_the_host = ranks * threads > cores_of_host();
  if (threads > 1 && (threads > cores_of_rank() || too_many_for_the_host)) {
    const long cores = too_many_for_the_host ? cores_of_host() : cores_of_rank();
    throw InputError(too_many_for_the_host ? concat(ranks * threads) : concat(threads),
                     " threads would share ", cores, " of this host's cores, and SST's threads ",
                     "crawl then, since they spin as they wait; lower --num-threads");
  }
  if (!too_many_for_the_host) return;
  const std::string sharing = concat(ranks, " ranks share ", cores_of_host(), " cores");
  if (!ranks_yield) {
    throw InputError(sharing, ", and this MPI's ranks crawl then, since they spin as they wait; ",
                     "use fewer, or build SST with MPICH 4.3");
  }
  std::cerr << "farside: warning: " + sharing + ", so fewer would be faster\n";
}

}  // namespace farside::sst
