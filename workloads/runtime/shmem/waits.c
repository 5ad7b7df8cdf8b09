// Point-to-point synchronisation. Values are compared as 64 bits, with unsigned order.
#include "../wait.h"

#include <sched.h>

#include "face.h"

struct Condition {
  const volatile void* words;
  size_t count;
  const int* skipped;
  int comparison;
  const void* values;
  bool vector;  // Each word has its own value.
  size_t width;
  bool is_signed;
};

// Moves a value to the top of the word, and flips a sign bit, so that unsigned order is its order.
ALWAYS_INLINE uint64_t ordered(uint64_t value, size_t width, bool is_signed) {
  return value << (64 - 8 * width) ^ (uint64_t)is_signed << 63;
}

enum { LESS = 1, EQUAL = 2, GREATER = 4 };

// The outcomes that satisfy a comparison.
ALWAYS_INLINE unsigned outcomes_of(int comparison) {
  static const uint8_t outcomes[] = {[SHMEM_CMP_EQ] = EQUAL,   [SHMEM_CMP_NE] = LESS | GREATER,
                                     [SHMEM_CMP_GT] = GREATER, [SHMEM_CMP_GE] = EQUAL | GREATER,
                                     [SHMEM_CMP_LT] = LESS,    [SHMEM_CMP_LE] = LESS | EQUAL};
  if (comparison < SHMEM_CMP_EQ || comparison > SHMEM_CMP_LE) {
    farside_misuse("%d is not one of the SHMEM_CMP_ comparisons", comparison);
  }
  return outcomes[comparison];
}

ALWAYS_INLINE bool compares(uint64_t seen, unsigned outcomes, uint64_t value, size_t width,
                            bool is_signed) {
  const uint64_t left = ordered(seen, width, is_signed), right = ordered(value, width, is_signed);
  return outcomes >> ((left >= right) + (left > right)) & 1;
}

ALWAYS_INLINE bool test_one(const volatile void* word, int comparison, uint64_t value, size_t width,
                            bool is_signed) {
  return compares(read_value((const void*)word, width), outcomes_of(comparison), value, width,
                  is_signed);
}

// Returns the value that met the condition.
ALWAYS_INLINE uint64_t wait_one(const volatile void* word, int comparison, uint64_t value,
                                size_t width, bool is_signed) {
  const unsigned outcomes = outcomes_of(comparison);
  uint64_t seen;
  WAIT_FOR_PE(word, (seen = read_value((const void*)word, width),
                     compares(seen, outcomes, value, width, is_signed)));
  return seen;
}

static const volatile void* word_at(const struct Condition* c, size_t index) {
  return c->words + index * c->width;
}
static uint64_t value_at(const struct Condition* c, size_t index) {
  return read_value(c->values + (c->vector ? index * c->width : 0), c->width);
}
static bool counts(const struct Condition* c, size_t index) {
  return c->skipped == NULL || c->skipped[index] == 0;
}
ALWAYS_INLINE bool holds(const struct Condition* c, size_t index) {
  return test_one(word_at(c, index), c->comparison, value_at(c, index), c->width, c->is_signed);
}

static __attribute__((noinline)) int test_all(const struct Condition* c) {
  for (size_t i = 0; i < c->count; ++i) {
    if (counts(c, i) && !holds(c, i)) return 0;
  }
  return 1;
}

static __attribute__((noinline)) size_t test_some(const struct Condition* c, size_t* indices) {
  size_t found = 0;
  for (size_t i = 0; i < c->count; ++i) {
    if (counts(c, i) && holds(c, i)) indices[found++] = i;
  }
  return found;
}

// A series of calls must return every word that qualifies, so each starts at a different one.
static __attribute__((noinline)) size_t test_any(const struct Condition* c) {
  static _Thread_local uint64_t random;
  if (c->count == 0) return SIZE_MAX;
  random = random * 6364136223846793005 + 1442695040888963407;
  size_t i = (unsigned __int128)random * c->count >> 64;
  for (size_t left = c->count; left > 0; --left, i = i + 1 == c->count ? 0 : i + 1) {
    if (counts(c, i) && holds(c, i)) return i;
  }
  return SIZE_MAX;
}

static __attribute__((noinline)) void wait_until_all(const struct Condition* c) {
  for (size_t i = 0; i < c->count; ++i) {
    if (counts(c, i))
      wait_one(word_at(c, i), c->comparison, value_at(c, i), c->width, c->is_signed);
  }
}

// As test_some(), or test_any() without `indices`. A hart holds one reservation, so it can sleep
// only if the words that count lie together, and otherwise polls.
static __attribute__((noinline)) size_t wait_until_some(const struct Condition* c,
                                                        size_t* indices) {
  const size_t none = indices != NULL ? 0 : SIZE_MAX;
  size_t first = 0, end = c->count;
  while (first < end && !counts(c, first)) ++first;
  while (first < end && !counts(c, end - 1)) --end;
  if (first == end) return none;
  const bool together =
      ((uintptr_t)word_at(c, first) ^ (uintptr_t)word_at(c, end - 1)) < RESERVED_BYTES;
  while (true) {
    reserve(word_at(c, first));
    const size_t found = indices != NULL ? test_some(c, indices) : test_any(c);
    if (found != none) return found;
    give_up_if_exiting();
    if (together) sleep_until_store();
    if (!together && farside_machine.threaded) sched_yield();
  }
}

static size_t wait_until_any(const struct Condition* c) { return wait_until_some(c, NULL); }

#define IS_SIGNED(T) ((T)(-1) < 1)
#define CONDITION(T, values, vector) \
  &(struct Condition){words, count, skipped, comparison, values, vector, sizeof(T), IS_SIGNED(T)}
#define MANY(prefix, verb, suffix, All, T, Value, values, vector)                         \
  ROUTINE(All, prefix##verb##_all##suffix, T* words, size_t count, const int* skipped,    \
          int comparison, Value value) {                                                  \
    return verb##_all(CONDITION(T, values, vector));                                      \
  }                                                                                       \
  ROUTINE(size_t, prefix##verb##_any##suffix, T* words, size_t count, const int* skipped, \
          int comparison, Value value) {                                                  \
    return verb##_any(CONDITION(T, values, vector));                                      \
  }                                                                                       \
  ROUTINE(size_t, prefix##verb##_some##suffix, T* words, size_t count, size_t* indices,   \
          const int* skipped, int comparison, Value value) {                              \
    return verb##_some(CONDITION(T, values, vector), indices);                            \
  }
#define WAITS(name, T, unused)                                                  \
  ROUTINE(void, name##_wait_until, volatile T* word, int comparison, T value) { \
    wait_one(word, comparison, value, sizeof(T), IS_SIGNED(T));                 \
  }                                                                             \
  ROUTINE(void, name##_wait, volatile T* word, T value) {                       \
    wait_one(word, SHMEM_CMP_NE, value, sizeof(T), IS_SIGNED(T));               \
  }                                                                             \
  ROUTINE(int, name##_test, volatile T* word, int comparison, T value) {        \
    return test_one(word, comparison, value, sizeof(T), IS_SIGNED(T));          \
  }                                                                             \
  MANY(name##_, wait_until, , void, T, T, &value, false)                        \
  MANY(name##_, wait_until, _vector, void, T, const T*, value, true)            \
  MANY(name##_, test, , int, T, T, &value, false)                               \
  MANY(name##_, test, _vector, int, T, const T*, value, true)
SHMEM_WAIT_TYPES_(WAITS, )

ROUTINE(void, wait, volatile long* word, long value) { pshmem_long_wait(word, value); }
ROUTINE(void, wait_until, volatile long* word, int comparison, long value) {
  pshmem_long_wait_until(word, comparison, value);
}

ROUTINE(uint64_t, signal_fetch, const uint64_t* signal) {
  return *(const volatile uint64_t*)signal;
}
ROUTINE(uint64_t, signal_wait_until, uint64_t* signal, int comparison, uint64_t value) {
  return wait_one(signal, comparison, value, sizeof value, false);
}
