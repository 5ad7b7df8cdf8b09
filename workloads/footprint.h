// What the allocation benchmarks share. Each is short and touches its memory only a few times, so
// first touches are a large part of it. The region `run` spans allocating, filling and computing.
#pragma once

#include <farside.h>
#include <xbrtime.h>

#include "workload.h"

// In bytes, from the first argument in KiB. The Valinor thesis uses 14 to 16 MB.
static inline size_t footprint_argument(int argc, char** argv) {
  return 1024 * size_argument(argc, argv, 1, "KIB", 15000, 16, 1 << 22);
}

// Every node does the same work, and the first speaks for those that agree with it.
static inline int node_verdict(bool correct) {
  xbrtime_init();
  return xbrtime_mype() == 0 || !correct ? verdict(correct) : 0;
}

// A cheap stream of numbers, whose high bits are the random ones.
static inline uint32_t next_random(uint32_t* state) {
  return *state = *state * 1664525 + 1013904223;
}
