// Operations of a PE on itself, which the core does by ordinary loads, stores and atomics on either
// transport. They are atomic with those that the NIC does for other PEs.
//
// The NIC is left two kinds: long copies, which it does faster, and atomics that return nothing,
// which would hold the core for a whole cache miss. While one may be unfinished, the PE's other
// operations on itself loop back through the NIC too, which keeps them all in order.
#pragma once

#include <string.h>

#include "operation.h"

ALWAYS_INLINE bool is_local(struct Route route, int pe) { return pe == route.local_pe; }

enum { LONGEST_BY_CORE = 512 };  // About what it copies in one trip through the NIC.

// Fails if threads share the runtime, since one cannot complete what another gave the NIC.
ALWAYS_INLINE bool begin_loopback(void) {
  if (farside_machine.threaded) return false;
  farside_machine.local_pe = INT64_MIN;
  return true;
}
ALWAYS_INLINE bool in_loopback(void) { return farside_machine.local_pe != farside_machine.pe; }
ALWAYS_INLINE void end_loopback(void) { farside_machine.local_pe = farside_machine.pe; }

ALWAYS_INLINE void local_copy(void* to, const void* from, size_t bytes) {
  if (bytes == 8) return write_value(to, read_value(from, 8), 8);
  memmove(to, from, bytes);
}

void farside_copy_strided(const struct Strided* elements);

// clang-format off
#define LOCAL_AMO(name, suffix) \
  __asm__ volatile("amo" #name suffix ".aq %0, %2, (%1)" : "=r"(old) : "r"(word), "r"(operand) : "memory")
#define LOCAL_CASE(atomic, name) case atomic: \
  if (width == 8) LOCAL_AMO(name, ".d"); else LOCAL_AMO(name, ".w"); \
  return old;

// Any atomic but COMPARE_SWAP.
ALWAYS_INLINE uint64_t local_fetch(void* word, uint64_t operand, size_t width, enum Atomic atomic) {
  uint64_t old;
  switch (atomic) { EACH_AMO(LOCAL_CASE) default: __builtin_unreachable(); }
}

#define TRY_SWAP(suffix, expected) \
  __asm__ volatile("lr" suffix ".aq %0, (%2)\n\tbne %0, %3, 1f\n\tsc" suffix " %1, %4, (%2)\n1:" \
                   : "=&r"(*old), "+&r"(disturbed) : "r"(word), "r"(expected), "r"(desired) : "memory")
// clang-format on

// False if a store to the line got in its way. Other PEs' stores could do that for ever, so the
// caller must then ask the NIC and not try again.
ALWAYS_INLINE bool local_compare_swap(uint64_t* old, void* word, uint64_t expected,
                                      uint64_t desired, size_t width) {
  uint64_t disturbed = 0;
  if (width == 8) TRY_SWAP(".d", expected);
  if (width == 4) TRY_SWAP(".w", (int64_t)(int32_t)expected);
  return disturbed == 0;
}
