// Waiting for a store to this node's memory. A thread that sleeps in wrs.nto costs no host time.
#pragma once

#include "exit.h"

// The smallest memory.line, and so the most that one reservation is sure to cover.
enum { RESERVED_BYTES = 16 };

// Acquires, so that no later load is satisfied before the awaited value has been seen.
static inline void reserve(const volatile void* address) {
  __asm__ volatile("lr.w.aq zero, (%0)" : : "r"((uintptr_t)address & ~(uintptr_t)3) : "memory");
}

// wrs.nto, which ends when the reservation breaks.
static inline void sleep_until_store(void) { __asm__ volatile(".insn 4, 0x00d00073" ::: "memory"); }

// `condition` may change only through a store at `address`.
#define WAIT_UNTIL(address, condition) \
  for (reserve(address); !(condition); reserve(address)) sleep_until_store()

// After a global exit, the PE that would have made the store may be gone.
static inline void give_up_if_exiting(void) {
  if (is_exiting()) farside_exit_now();
}

// As WAIT_UNTIL(), when the store is another PE's.
#define WAIT_FOR_PE(address, condition) \
  for (reserve(address); !(condition); sleep_until_store(), reserve(address)) give_up_if_exiting()
