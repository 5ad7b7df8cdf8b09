// The latency of a node's remote operations, and where its packets go.
#pragma once

#include <algorithm>

#include "components/base/stats.h"
#include "isa/xbgas.h"
#include "network/journey.h"

namespace farside {

// The parts add up to nic.operation_cycles. A bulk transfer follows its last packet to finish.
struct LatencyParts : Stats {
  Counter nlb{*this, "latency_nlb", "cycles",
              "Of operation_cycles: NLB lookups, with their misses"};
  Counter queue{*this, "latency_queue", "cycles",
                "Of operation_cycles: waiting inside the NIC at either end"};
  Counter network{*this, "latency_network", "cycles",
                  "Of operation_cycles: links, routers and their queues, and nic.latency"};
  Counter translation{*this, "latency_translation", "cycles",
                      "Of operation_cycles: TLB misses at the target or for a bulk buffer"};
  Counter fault{*this, "latency_fault", "cycles",
                "Of operation_cycles: page faults at the target or for a bulk buffer"};
  Counter memory{*this, "latency_memory", "cycles",
                 "Of operation_cycles: caches and DRAM at the target or for a bulk buffer"};

  void add(const Journey& journey, Cycle total) {
    // A target with a faster clock counts more cycles than passed here.
    const auto take = [&total](Counter& part, Cycle cycles) {
      cycles = std::min(cycles, total);
      part += cycles;
      total -= cycles;
    };
    take(nlb, journey.nlb);
    take(queue, journey.queue);
    take(translation, journey.translation);
    take(fault, journey.fault);
    take(memory, journey.memory);
    network += total;
  }
};

struct LatencyHistograms : Stats {
  Histogram load{*this, "load", "operations", "Histogram of remote loads' and LRs' cycles"};
  Histogram store{*this, "store", "operations", "Histogram of remote stores' and SCs' cycles"};
  Histogram atomic{*this, "atomic", "operations", "Histogram of remote atomics' cycles"};
  Histogram bulk_load{*this, "bulk_load", "operations", "Histogram of bulk loads' cycles"};
  Histogram bulk_store{*this, "bulk_store", "operations", "Histogram of bulk stores' cycles"};

  Histogram& of(isa::xbgas::Action action) {
    if (is_atomic(action)) return atomic;
    if (is_bulk(action)) return writes(action) ? bulk_store : bulk_load;
    return writes(action) ? store : load;
  }
};

struct TrafficStats : Stats {
  Counters bytes{*this, "bytes", "bytes", "Of nic.bytes_sent: to the node that is the index"};
};

}  // namespace farside
