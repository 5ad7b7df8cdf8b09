// The allocation engine's statistics.
#pragma once

#include "components/base/stats.h"

namespace farside::alloc {

struct EngineStats : Stats {
  Counter pages_placed{*this, "pages_placed", "pages", "Pages that the policy placed"};
  Counter remote_pages_placed{*this, "remote_pages_placed", "pages",
                              "Those that another node touched first"};
  Counter fallbacks_full{*this, "fallbacks_full", "faults",
                         "Left to the OS because the policy found no frame"};
  Counter fallbacks_file{*this, "fallbacks_file", "faults",
                         "Left to the OS because the area maps a file"};
  Counter pages_freed{*this, "pages_freed", "pages", "Pages given back to the policy"};
  Counter faults{*this, "faults", "faults", "Pages placed for a walker, with no trap"};
  Counter fault_cycles{*this, "fault_cycles", "cycles",
                       "Their latencies added up, from the failed walk to the entry"};
  Histogram fault_latency{*this, "fault_latency", "faults", "Histogram of those latencies"};
  Counter fallback_cycles{*this, "fallback_cycles", "cycles",
                          "That walkers waited before a fault went to the OS"};
  Counter translations{*this, "translations", "walks", "Failed walks that the engine translated"};
  Counter translation_cycles{*this, "translation_cycles", "cycles", "Their latencies added up"};
  Counter queue_cycles{*this, "queue_cycles", "cycles", "That calls waited for a busy engine"};
  Counter filter_hits{*this, "filter_hits", "lookups", "Areas found in the VMA filter's CAM"};
  Counter filter_misses{*this, "filter_misses", "lookups", "Walks of the tree of areas"};
  Counter pages_zeroed{*this, "pages_zeroed", "pages", "Frames cleared through the caches"};
  Counter pages_zeroed_ahead{*this, "pages_zeroed_ahead", "pages", "Those that nobody waited for"};
  Counter lines_installed{*this, "lines_installed", "lines",
                          "Cleared straight in DRAM as the pool was installed"};
  Counter instructions{*this, "instructions", "instructions", "Run by the engine at full speed"};
  Counter slow_instructions{*this, "slow_instructions", "instructions",
                            "Run by the engine in its low-power state"};
  Histogram fault_instructions{*this, "fault_instructions", "calls",
                               "Histogram of the instructions in a call of alloc_fault"};
  Counter l1i_misses{*this, "l1i_misses", "accesses", "In the engine's instruction cache"};
  Counter l1d_hits{*this, "l1d_hits", "accesses",
                   "In the engine's data cache, or the circuit's set cache"};
  Counter l1d_misses{*this, "l1d_misses", "accesses", "In the same"};
};

}  // namespace farside::alloc
