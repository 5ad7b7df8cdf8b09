// The bundled workload's kernel, for bare Spike.
#include "../../workloads/sortmix.c"  // NOLINT(bugprone-suspicious-include)

#ifndef ROUNDS
#define ROUNDS 1
#endif

int bench(void) {
  enum { KEYS = 16384 };
  static uint32_t memory[6 * KEYS];
  // Through volatiles, so that it is compiled for any size, as in the workload.
  uint32_t* volatile address = memory;
  volatile size_t keys = KEYS;
  volatile uint64_t rounds = ROUNDS;
  return !sort_and_hash(address, keys, rounds);
}
