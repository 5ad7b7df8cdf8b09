// The bundled workload's kernel with no system call, for bare Spike and rev-xbgas.
#define main sortmix_main
#include "../../workloads/sortmix.c"  // NOLINT(bugprone-suspicious-include)
#undef main

#ifndef ROUNDS
#define ROUNDS 1
#endif
#ifndef SORTED_KEYS
#define SORTED_KEYS 16384
#endif

int bench(void) {
  static uint32_t memory[6 * SORTED_KEYS];
  // Through volatiles, so that it is compiled for any size, as in the workload.
  uint32_t* volatile address = memory;
  volatile size_t keys = SORTED_KEYS;
  volatile uint64_t rounds = ROUNDS;
  return !sort_and_hash(address, keys, rounds);
}

int main(void) { return bench(); }
