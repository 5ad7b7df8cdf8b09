// What the node says about itself in e10 to e14 when a program starts.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct FarsideMachine {
  int pe;
  int pes;
  size_t heap_size;
  char* heap;
  char* barrier_page;
};

extern struct FarsideMachine farside_machine;

// Atomics too go through the node's own NIC, where they are ordered with those of other nodes.
static inline uint64_t namespace_of(int pe) { return (uint64_t)pe + 1; }
