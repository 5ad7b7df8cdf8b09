#pragma once

#include "components/base/stats.h"

namespace farside {

struct OsStats : Stats {
  Counter system_calls{*this, "system_calls", "calls",
                       "System calls, besides Farside's region markers"};
  Counter page_faults{*this, "page_faults", "faults",
                      "Faults resolved for cores, the NIC and system calls"};
  Counter zero_page_faults{*this, "zero_page_faults", "faults",
                           "Those that mapped the shared zero page"};
  Counter pages_allocated{*this, "pages_allocated", "pages", "4 KiB pages given to the program"};
  Counter huge_pages_allocated{*this, "huge_pages_allocated", "pages",
                               "2 MiB pages given to the program"};
  Counter bytes_freed{*this, "bytes_freed", "bytes", "Memory that the program gave back"};
  Counter shootdowns{*this, "shootdowns", "shootdowns",
                     "Invalidations sent to every TLB of the node"};
  Counter signals{*this, "signals", "signals", "Signal handlers entered"};
  Counter context_switches{*this, "context_switches", "switches",
                           "Threads put on a core, after the first"};
  Counter affinity_moves{*this, "affinity_moves", "threads",
                         "Running threads that had to leave a core when their affinity changed"};
  Counter ticks{*this, "ticks", "ticks", "Timer ticks that interrupted a thread"};
};

}  // namespace farside
