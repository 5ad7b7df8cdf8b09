#include "face.h"

#define EXTENDED(name, T, unused)                                                                 \
  REMOTE(T, name##_atomic_fetch, (const T* word), (word)) { return pshmem_##name##_g(word, pe); } \
  REMOTE(void, name##_atomic_fetch_nbi, (T * old, const T* word), (old, word)) {                  \
    farside_get(old, word, sizeof(T), pe, UNTIL_QUIET);                                           \
  }                                                                                               \
  REMOTE(void, name##_atomic_set, (T * word, T value), (word, value)) {                           \
    pshmem_##name##_p(word, value, pe);                                                           \
  }                                                                                               \
  REMOTE(T, name##_atomic_swap, (T * word, T value), (word, value)) {                             \
    return FROM_BITS(T, fetch(word, BITS_OF(value), pe, sizeof(T), SWAP, 0));                     \
  }                                                                                               \
  REMOTE(void, name##_atomic_swap_nbi, (T * old, T * word, T value), (old, word, value)) {        \
    farside_fetch_later(old, word, BITS_OF(value), pe, sizeof(T), SWAP, 0);                       \
  }

#define ATOMIC_add ADD
#define ATOMIC_and AND
#define ATOMIC_or OR
#define ATOMIC_xor XOR
#define OPERATOR(name, T, op)                                                                     \
  REMOTE(void, name##_atomic##op, (T * word, T value), (word, value)) {                           \
    update(word, value, pe, sizeof(T), ATOMIC##op);                                               \
  }                                                                                               \
  REMOTE(T, name##_atomic_fetch##op, (T * word, T value), (word, value)) {                        \
    return (T)fetch(word, value, pe, sizeof(T), ATOMIC##op, 0);                                   \
  }                                                                                               \
  REMOTE(void, name##_atomic_fetch##op##_nbi, (T * old, T * word, T value), (old, word, value)) { \
    farside_fetch_later(old, word, value, pe, sizeof(T), ATOMIC##op, 0);                          \
  }

#define STANDARD(name, T, unused)                                                                  \
  REMOTE(void, name##_atomic_inc, (T * word), (word)) { pshmem_##name##_atomic_add(word, 1, pe); } \
  REMOTE(T, name##_atomic_fetch_inc, (T * word), (word)) {                                         \
    return pshmem_##name##_atomic_fetch_add(word, 1, pe);                                          \
  }                                                                                                \
  REMOTE(void, name##_atomic_fetch_inc_nbi, (T * old, T * word), (old, word)) {                    \
    farside_fetch_later(old, word, 1, pe, sizeof(T), ADD, 0);                                      \
  }                                                                                                \
  REMOTE(T, name##_atomic_compare_swap, (T * word, T expected, T value),                           \
         (word, expected, value)) {                                                                \
    return (T)fetch(word, value, pe, sizeof(T), COMPARE_SWAP, expected);                           \
  }                                                                                                \
  REMOTE(void, name##_atomic_compare_swap_nbi, (T * old, T * word, T expected, T value),           \
         (old, word, expected, value)) {                                                           \
    farside_fetch_later(old, word, value, pe, sizeof(T), COMPARE_SWAP, expected);                  \
  }

SHMEM_EXTENDED_TYPES_(EXTENDED, )
SHMEM_ATOMIC_TYPES_(STANDARD, )
SHMEM_ATOMIC_TYPES_(OPERATOR, _add)
SHMEM_BITWISE_TYPES_(OPERATOR, _and)
SHMEM_BITWISE_TYPES_(OPERATOR, _or)
SHMEM_BITWISE_TYPES_(OPERATOR, _xor)

// The deprecated names.
#define OLD_EXTENDED(name, T, unused)                                                         \
  ROUTINE(T, name##_fetch, const T* word, int pe) { return pshmem_##name##_g(word, pe); }     \
  ROUTINE(void, name##_set, T* word, T value, int pe) { pshmem_##name##_p(word, value, pe); } \
  ROUTINE(T, name##_swap, T* word, T value, int pe) {                                         \
    return pshmem_##name##_atomic_swap(word, value, pe);                                      \
  }
#define OLD_STANDARD(name, T, unused)                                                             \
  ROUTINE(T, name##_cswap, T* word, T expected, T value, int pe) {                                \
    return pshmem_##name##_atomic_compare_swap(word, expected, value, pe);                        \
  }                                                                                               \
  ROUTINE(T, name##_finc, T* word, int pe) { return pshmem_##name##_atomic_fetch_inc(word, pe); } \
  ROUTINE(void, name##_inc, T* word, int pe) { pshmem_##name##_atomic_inc(word, pe); }            \
  ROUTINE(T, name##_fadd, T* word, T value, int pe) {                                             \
    return pshmem_##name##_atomic_fetch_add(word, value, pe);                                     \
  }                                                                                               \
  ROUTINE(void, name##_add, T* word, T value, int pe) {                                           \
    pshmem_##name##_atomic_add(word, value, pe);                                                  \
  }
SHMEM_EXTENDED_TYPES_(OLD_EXTENDED, )
SHMEM_ATOMIC_TYPES_(OLD_STANDARD, )
ROUTINE(long, swap, long* word, long value, int pe) { return pshmem_long_swap(word, value, pe); }
