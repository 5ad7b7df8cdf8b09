#include <xbgas.h>
#include <xbrtime.h>

#include "machine.h"

#define AT_WIDTH(T, operation, ...)                                               \
  (sizeof(T) == 4 ? (T)xbgas_##operation##32(namespace_of(pe), word, __VA_ARGS__) \
                  : (T)xbgas_##operation##64(namespace_of(pe), word, __VA_ARGS__))

#define DEFINE_ATOMIC(name, T, verb, if_signed, if_unsigned)                                  \
  T xbrtime_##name##_atomic_##verb(T* word, T operand, int pe) {                              \
    return (T)(-1) < 0 ? AT_WIDTH(T, if_signed, operand) : AT_WIDTH(T, if_unsigned, operand); \
  }

#define DEFINE_ATOMICS(name, T)                                                    \
  DEFINE_ATOMIC(name, T, add, fetch_add, fetch_add)                                \
  DEFINE_ATOMIC(name, T, min, fetch_min, fetch_minu)                               \
  DEFINE_ATOMIC(name, T, max, fetch_max, fetch_maxu)                               \
  DEFINE_ATOMIC(name, T, band, fetch_and, fetch_and)                               \
  DEFINE_ATOMIC(name, T, bor, fetch_or, fetch_or)                                  \
  DEFINE_ATOMIC(name, T, bxor, fetch_xor, fetch_xor)                               \
  T xbrtime_##name##_atomic_compare_swap(T* word, T expected, T desired, int pe) { \
    return AT_WIDTH(T, compare_swap, expected, desired);                           \
  }
XBRTIME_ATOMIC_TYPES(DEFINE_ATOMICS)
