// xbrtime, the xBGAS runtime. docs/programs.md describes it.
#pragma once

// Programs written for other xbrtime libraries rely on these four.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
//
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Returns 0. Before it, and after xbrtime_close(), xbrtime_mype() and xbrtime_num_pes() are -1.
int xbrtime_init(void);
void xbrtime_close(void);
int xbrtime_mype(void);
int xbrtime_num_pes(void);

// Objects have the same address on every node that makes the same calls. Neither call is a barrier.
void* xbrtime_malloc(size_t bytes);
void xbrtime_free(void* object);
int xbrtime_addr_accessible(const void* address, int pe);

// Completes this node's remote operations, and waits for every other node to do the same.
void xbrtime_barrier(void);

// clang-format off
#define XBRTIME_TYPES(X)                                                                         \
  X(float, float) X(double, double) X(longdouble, long double) X(char, char)                     \
  X(schar, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short)        \
  X(int8, int8_t) X(int16, int16_t) X(uint8, uint8_t) X(uint16, uint16_t) X(size, size_t)        \
  X(ptrdiff, ptrdiff_t) XBRTIME_ATOMIC_TYPES(X)
#define XBRTIME_ATOMIC_TYPES(X)                                                                  \
  X(int, int) X(uint, unsigned) X(long, long) X(ulong, unsigned long) X(longlong, long long)     \
  X(ulonglong, unsigned long long) X(int32, int32_t) X(uint32, uint32_t) X(int64, int64_t)       \
  X(uint64, uint64_t)
// clang-format on

// The stride counts elements, on both sides. The _nb forms are complete at the next barrier.
#define XBRTIME_DECLARE_TRANSFERS(name, T)                                              \
  void xbrtime_##name##_put(T* to, const T* from, size_t count, int stride, int pe);    \
  void xbrtime_##name##_get(T* to, const T* from, size_t count, int stride, int pe);    \
  void xbrtime_##name##_put_nb(T* to, const T* from, size_t count, int stride, int pe); \
  void xbrtime_##name##_get_nb(T* to, const T* from, size_t count, int stride, int pe);
XBRTIME_TYPES(XBRTIME_DECLARE_TRANSFERS)

// Each returns the old value.
#define XBRTIME_DECLARE_ATOMICS(name, T)                      \
  T xbrtime_##name##_atomic_add(T* word, T operand, int pe);  \
  T xbrtime_##name##_atomic_min(T* word, T operand, int pe);  \
  T xbrtime_##name##_atomic_max(T* word, T operand, int pe);  \
  T xbrtime_##name##_atomic_band(T* word, T operand, int pe); \
  T xbrtime_##name##_atomic_bor(T* word, T operand, int pe);  \
  T xbrtime_##name##_atomic_bxor(T* word, T operand, int pe); \
  T xbrtime_##name##_atomic_compare_swap(T* word, T expected, T desired, int pe);
XBRTIME_ATOMIC_TYPES(XBRTIME_DECLARE_ATOMICS)

#ifdef __cplusplus
}
#endif
