// Kernel path lengths in instructions, each of which takes one cycle.
//
// `linux` is Linux 6.12 on one RV64GC hart, measured with rdinstret under Spike as medians of 2001
// calls. The 512 stores that zero a page are left out of a fault, because they are charged as
// traffic. The paths of migration were measured on two harts, as docs/migration.md describes.
#pragma once

#include <algorithm>
#include <string_view>

#include "components/base/core_set.h"

namespace farside {

struct KernelCosts : Params {
  enum class Profile : std::uint8_t { measured, none };

  Profile profile = choice<Profile>("os.profile", {"linux", "none"},
                                    "Where the os.cost defaults come from; none makes them all 0");
  Cycle system_call =
      cost("os.cost.syscall", "275", "A call with no cost of its own (getpid)", if_timed);
  Cycle write_fault =
      cost("os.cost.write_fault", "3458", "A fault that allocates a page, less its zeroing");
  Cycle read_fault = cost("os.cost.read_fault", "1267", "A fault that maps the shared zero page");
  Cycle map = cost("os.cost.mmap", "7391", "mmap; also assumed for brk, mremap, mprotect and clone",
                   if_timed);
  Cycle unmap = cost("os.cost.munmap", "7205", "munmap, before its pages", if_timed);
  Cycle unmap_page =
      cost("os.cost.munmap_page", "1296", "Each resident page that is freed", if_timed);
  Cycle futex = cost("os.cost.futex", "535", "A futex call", if_timed);
  Cycle signal = cost("os.cost.signal", "4973",
                      "Sending a signal, entering its handler and returning", if_timed);
  Cycle context_switch =
      cost("os.cost.switch", "2568",
           "A context switch: half of a yield there and back, less the call", if_timed);
  Cycle affinity =
      cost("os.cost.affinity", "1918", "A sched_setaffinity that moves no thread", if_timed);
  Cycle affinity_leave =
      cost("os.cost.affinity_leave", "10361",
           "One that moves its caller, until the other core has been interrupted", if_timed);
  Cycle affinity_idle =
      cost("os.cost.affinity_idle", "3419", "From there until the old core is idle", if_timed);
  Cycle affinity_arrive =
      cost("os.cost.affinity_arrive", "3707",
           "From that interrupt until the call returns, the switch included", if_timed);
  Cycle illegal =
      cost("os.cost.illegal", "445", "An illegal instruction, until the kernel decides what to do",
           CoreSet::if_fast);
  Cycle sleep =
      cost("os.cost.sleep", "2620", "From lending a thread to the firmware until its core is idle",
           CoreSet::if_fast);
  Cycle wake = cost("os.cost.wake", "4406",
                    "From an interrupt until the thread that it wakes runs, the switch included",
                    CoreSet::if_fast);
  Cycle firmware_send =
      cost("os.cost.firmware_send", "2798",
           "The migration firmware queues a thread for an accelerator", CoreSet::if_fast);
  Cycle firmware_accept =
      cost("os.cost.firmware_accept", "3094", "It starts the thread there", CoreSet::if_fast);
  Cycle firmware_release = cost("os.cost.firmware_release", "3103",
                                "It stops the thread and sends it home", CoreSet::if_fast);
  Cycle firmware_receive = cost("os.cost.firmware_receive", "2868",
                                "It hands the thread to the kernel", CoreSet::if_fast);
  Cycle tick =
      cost("os.cost.tick", "20000",
           "A timer tick with no switch, as the AraOS paper measured it on CVA6", "os.tick>0");
  Picoseconds tick_period = time("os.tick", "0s", {0, 1'000'000'000'000},
                                 "The period of the timer tick on busy cores; 0 for none");

  // What is left of a path that ends with a switch, which the scheduler charges by itself.
  Cycle before_switch(Cycle path) const { return path - std::min(path, context_switch); }

 private:
  Cycle cost(Text key, Text measured, Text meaning, Text needs = {}) {
    return count(key, profile == Profile::measured ? measured : "0", {0, 1'000'000'000}, meaning,
                 needs);
  }
};

}  // namespace farside
