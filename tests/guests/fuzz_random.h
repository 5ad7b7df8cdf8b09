// Seeded choices for the guests that fuzz. Threads and handlers may share the state.
#pragma once

#include <stdint.h>

enum { PAGE = 4096 };

static uint64_t random_state;

// SplitMix64.
static inline uint64_t random_word(void) {
  uint64_t z = random_state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

static inline uint64_t below(uint64_t limit) { return random_word() % limit; }
static inline int one_in(uint64_t chances) { return below(chances) == 0; }
#define ONE_OF(array) (array)[below(sizeof(array) / sizeof *(array))]

// Mostly a number at which checks tend to fail: a small one, or one beside a power of two.
static inline uint64_t awkward(void) {
  switch (below(6)) {
    case 0:
      return random_word() >> below(64);
    case 1:
      return -below(3 * PAGE);
    case 2:
      return (UINT64_C(1) << below(64)) + below(3) - 1;
    case 3:
      return below(2) << below(24) | below(2) << below(12) | below(4);
    default:
      return below(one_in(2) ? 4 : 40);
  }
}
