// What the OpenSHMEM workloads share: data that any node can recompute, a timed region, a verdict.
#pragma once

#include <farside.h>
#include <shmem.h>
#include <string.h>

#include "workload.h"

static const uint64_t golden_ratio = 0x9e3779b97f4a7c15;

// The finaliser of SplitMix64, over two numbers.
static inline uint64_t hash(uint64_t first, uint64_t second) {
  uint64_t value = (first + 1) * golden_ratio + second;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

// Where a random permutation of 0 to `count` - 1, chosen by `key`, sends `index`. It permutes the
// next power of two, and repeats until the result is in range.
static inline uint64_t shuffled(uint64_t index, uint64_t count, uint64_t key) {
  const int bits = 64 - __builtin_clzll(count | 1);
  const uint64_t mask = (UINT64_C(1) << bits) - 1;
  const uint64_t salt = hash(key, 0);
  do {
    for (int round = 0; round < 3; ++round) {
      index = (index * (salt >> (8 * round) | 1) + (salt >> (32 + 8 * round))) & mask;
      index ^= index >> (bits / 2 + 1);
    }
  } while (index >= count);
  return index;
}

// Zeroed, so that its page faults come before the timed region. Every node must call it.
static inline void* shared_array(uint64_t count, size_t size) {
  void* array = allocated(shmem_malloc(count * size));
  memset(array, 0, count * size);
  return array;
}

static inline void* private_array(uint64_t count, size_t size) {
  void* array = allocated(malloc(count * size));
  memset(array, 0, count * size);
  __asm__ volatile(""
                   :
                   : "r"(array)
                   : "memory");  // Or the two become calloc, which touches nothing.
  return array;
}

// Byte `offset` of the message named `key`.
static inline uint8_t message_byte(uint64_t key, uint64_t offset) {
  return (uint8_t)((key + offset / 8 * golden_ratio) >> (offset % 8 * 8));
}

// `key` should come from hash().
static inline void fill_message(uint8_t* message, uint64_t bytes, uint64_t key) {
  const uint64_t words = (uintptr_t)message % 8 == 0 ? bytes / 8 : 0;
  for (uint64_t i = 0; i < words; ++i) ((uint64_t*)message)[i] = key + i * golden_ratio;
  for (uint64_t i = 8 * words; i < bytes; ++i) message[i] = message_byte(key, i);
}

static inline bool message_is_wrong(const uint8_t* message, uint64_t bytes, uint64_t key) {
  const uint64_t words = (uintptr_t)message % 8 == 0 ? bytes / 8 : 0;
  uint64_t wrong = 0;
  for (uint64_t i = 0; i < words; ++i) {
    wrong |= ((const uint64_t*)message)[i] ^ (key + i * golden_ratio);
  }
  for (uint64_t i = 8 * words; i < bytes; ++i) wrong |= message[i] ^ message_byte(key, i);
  return wrong != 0;
}

// A region runs from one barrier to the end of the next. Returns the time for region_end().
static inline uint64_t region_begin(const char* name) {
  shmem_barrier_all();
  farside_region_begin(name);
  return farside_nanoseconds();
}

// Returns its nanoseconds.
static inline uint64_t region_end(const char* name, uint64_t began) {
  shmem_barrier_all();
  const uint64_t nanoseconds = farside_nanoseconds() - began;
  farside_region_end(name);
  return nanoseconds;
}

static inline uint64_t sum_over_nodes(uint64_t value) {
  static uint64_t mine, all;
  mine = value;
  shmem_sync_all();  // Nobody is still reading the previous sum.
  shmem_uint64_sum_reduce(SHMEM_TEAM_WORLD, &all, &mine, 1);
  return all;
}

// Ends the run: node 0 reports `count` of `what` and the verdict. Returns the exit code.
static inline int conclude(uint64_t errors, uint64_t count, const char* what,
                           uint64_t nanoseconds) {
  const bool reports = shmem_my_pe() == 0;
  errors = sum_over_nodes(errors);
  shmem_finalize();
  if (!reports) return 0;
  printf("%" PRIu64 " %s in %" PRIu64 " ns, %" PRIu64 " errors\n", count, what, nanoseconds,
         errors);
  return verdict(errors == 0);
}
