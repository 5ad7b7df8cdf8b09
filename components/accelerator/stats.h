#pragma once

#include "components/base/stats.h"

namespace farside::accelerator {

struct ClusterStats : Stats {
  Counter offloads{*this, "offloads", "calls", "Offloads begun"};
  Counter cycles{*this, "cycles", "accelerator cycles", "From each offload's start to its end"};
  Counter instructions{*this, "instructions", "instructions", "Retired by the workers"};
  Counter handler_instructions{*this, "handler_instructions", "instructions",
                               "Retired by the miss-handling thread"};
  Counter bank_stalls{*this, "bank_stalls", "accelerator cycles",
                      "Harts waiting for a scratchpad bank"};
  Counter dma_bytes{*this, "dma_bytes", "bytes", "Moved by the DMA engine"};
};

struct RabStats : Stats {
  Counter hits{*this, "hits", "accesses", "Loads, stores and bursts of data that found a slice"};
  Counter misses{*this, "misses", "accesses", "Those that found none, and slept"};
  Counter miss_cycles{*this, "miss_cycles", "accelerator cycles",
                      "From each miss to its wake-up, with its time in the queue"};
  Counter host_misses{*this, "host_misses", "accesses", "Misses that the host served"};
  Counter table_reads{*this, "table_reads", "accesses", "Page-table entries read through a slice"};
  Counter table_cycles{*this, "table_cycles", "accelerator cycles", "Spent on those reads"};
  Counter slices_written{*this, "slices_written", "slices", "By either side, for data or tables"};
  Counter refusals{*this, "refusals", "slices", "Writes that the configuration filter dropped"};
  Counter invalidations{*this, "invalidations", "slices", "Disabled by the host's shootdowns"};
  Counter coherent_bytes{*this, "coherent_bytes", "bytes", "Moved on the path that snoops"};
  Counter direct_bytes{*this, "direct_bytes", "bytes", "Moved on the path that does not"};
};

}  // namespace farside::accelerator
