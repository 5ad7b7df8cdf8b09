// Puts, gets and atomics.
#include <xbrtime.h>

#include "../remote.h"

#define SHARED static __attribute__((noinline))

SHARED void put_strided(void* to, const void* from, size_t count, int stride, int pe,
                        size_t width) {
  const ptrdiff_t step = stride * (ptrdiff_t)width;
  farside_put_strided(&(struct Strided){to, from, step, step, count, width}, pe);
}

SHARED void get_strided(void* to, const void* from, size_t count, int stride, int pe, size_t width,
                        enum Until until) {
  const ptrdiff_t step = stride * (ptrdiff_t)width;
  farside_get_strided(&(struct Strided){to, from, step, step, count, width}, pe, until);
}

ALWAYS_INLINE void put_nb(void* to, const void* from, size_t count, int stride, int pe,
                          size_t width) {
  if (count == 1 || stride == 1) return put_elements(to, from, count, width, pe, UNTIL_QUIET);
  put_strided(to, from, count, stride, pe, width);
}

ALWAYS_INLINE void put(void* to, const void* from, size_t count, int stride, int pe, size_t width) {
  put_nb(to, from, count, stride, pe, width);
  farside_quiet();
}

ALWAYS_INLINE void get(void* to, const void* from, size_t count, int stride, int pe, size_t width,
                       enum Until until) {
  if (count == 1 || stride == 1) return get_elements(to, from, count, width, pe, until);
  get_strided(to, from, count, stride, pe, width, until);
}

#define TRANSFERS(name, T, unused)                                                       \
  void xbrtime_##name##_put(T* to, const T* from, size_t count, int stride, int pe) {    \
    put(to, from, count, stride, pe, sizeof(T));                                         \
  }                                                                                      \
  void xbrtime_##name##_put_nb(T* to, const T* from, size_t count, int stride, int pe) { \
    put_nb(to, from, count, stride, pe, sizeof(T));                                      \
  }                                                                                      \
  void xbrtime_##name##_get(T* to, const T* from, size_t count, int stride, int pe) {    \
    get(to, from, count, stride, pe, sizeof(T), UNTIL_RETURN);                           \
  }                                                                                      \
  void xbrtime_##name##_get_nb(T* to, const T* from, size_t count, int stride, int pe) { \
    get(to, from, count, stride, pe, sizeof(T), UNTIL_QUIET);                            \
  }
SHMEM_RMA_TYPES_(TRANSFERS, )

void xbrtime_putmem(void* to, const void* from, size_t bytes, int pe) {
  put(to, from, bytes, 1, pe, 1);
}
void xbrtime_getmem(void* to, const void* from, size_t bytes, int pe) {
  farside_get(to, from, bytes, pe, UNTIL_RETURN);
}
void xbrtime_putmem_nbi(void* to, const void* from, size_t bytes, int pe) {
  farside_put(to, from, bytes, pe, UNTIL_QUIET);
}
void xbrtime_getmem_nbi(void* to, const void* from, size_t bytes, int pe) {
  farside_get(to, from, bytes, pe, UNTIL_QUIET);
}

// The "logical" names of the first xbrtime issue the same bitwise instructions.
#define ATOMIC_add(T) ADD
#define ATOMIC_fetch_add(T) ADD
#define ATOMIC_swap(T) SWAP
#define ATOMIC_min(T) ((T)(-1) < 1 ? MIN : MIN_UNSIGNED)
#define ATOMIC_max(T) ((T)(-1) < 1 ? MAX : MAX_UNSIGNED)
#define ATOMIC_band(T) AND
#define ATOMIC_bor(T) OR
#define ATOMIC_bxor(T) XOR
#define ATOMIC_land(T) AND
#define ATOMIC_lor(T) OR
#define ATOMIC_lxor(T) XOR
#define ATOMIC(name, T, op)                                          \
  T xbrtime_##name##_atomic##op(T* word, T operand, int pe) {        \
    return (T)fetch(word, operand, pe, sizeof(T), ATOMIC##op(T), 0); \
  }
XBRTIME_EACH_ATOMIC_(ATOMIC)

#define OTHER_ATOMICS(name, T, unused)                                                            \
  T xbrtime_##name##_atomic_fetch(const T* word, int pe) { return (T)load(word, pe, sizeof(T)); } \
  void xbrtime_##name##_atomic_set(T* word, T value, int pe) {                                    \
    xbrtime_##name##_atomic_swap(word, value, pe);                                                \
  }                                                                                               \
  void xbrtime_##name##_atomic_inc(T* word, int pe) { xbrtime_##name##_atomic_add(word, 1, pe); } \
  T xbrtime_##name##_atomic_fetch_inc(T* word, int pe) {                                          \
    return xbrtime_##name##_atomic_add(word, 1, pe);                                              \
  }                                                                                               \
  T xbrtime_##name##_atomic_compare_swap_own(T* word, T expected, int pe) {                       \
    return (T)fetch(word, *word, pe, sizeof(T), COMPARE_SWAP, expected);                          \
  }                                                                                               \
  T(xbrtime_##name##_atomic_compare_swap)(T * word, T expected, T desired, int pe) {              \
    return (T)fetch(word, desired, pe, sizeof(T), COMPARE_SWAP, expected);                        \
  }
XBRTIME_ATOMIC_TYPES_(OTHER_ATOMICS, )
