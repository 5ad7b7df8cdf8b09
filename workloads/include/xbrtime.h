// xbrtime, the xBGAS runtime, with the names of all its public variants. docs/programs.md describes
// it.
#pragma once

// Programs written for other xbrtime libraries rely on these four, and on rev-macros.h.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
//
#include <stddef.h>

#include "rev-macros.h"
#include "shmem/types.h"

#define _XBRTIME_MAJOR_VERSION_ 0
#define _XBRTIME_MINOR_VERSION_ 1
#define _XBRTIME_PATCH_VERSION_ 0
// Programs size their tests by these. They have no effect here.
#ifndef _XBRTIME_MIN_UNR_THRESHOLD_
#define _XBRTIME_MIN_UNR_THRESHOLD_ 8
#endif
#define _XBRTIME_UNROLL_FACTOR_ 4
#define _XBRTIME_MEM_SLOTS_ 2048

#ifdef __cplusplus
extern "C" {
#endif

// Returns 0. Before it, and after xbrtime_close(), xbrtime_mype() and xbrtime_num_pes() are -1.
int xbrtime_init(void);
void xbrtime_close(void);
int xbrtime_mype(void);
int xbrtime_num_pes(void);

// Objects have the same address on every node that makes the same calls. No call is a barrier.
void* xbrtime_malloc(size_t bytes);
void* xbrtime_align(size_t alignment, size_t bytes);
void xbrtime_free(void* object);
int xbrtime_addr_accessible(const void* address, int pe);

// A barrier completes this node's remote operations, and waits for every other node to do the same.
void xbrtime_barrier(void);
void xbrtime_barrier_all(void);
void xbrtime_quiet(void);
void xbrtime_fence(void);

void xbrtime_putmem(void* to, const void* from, size_t bytes, int pe);
void xbrtime_getmem(void* to, const void* from, size_t bytes, int pe);
void xbrtime_putmem_nbi(void* to, const void* from, size_t bytes, int pe);
void xbrtime_getmem_nbi(void* to, const void* from, size_t bytes, int pe);

// A PE's namespace, and an object's address on that PE, which is the same as here.
uint32_t xbrtime_decode_pe(int pe);
uint64_t __xbrtime_ltor(uint64_t address, int pe);

// clang-format off
// Arguments: to, from, count, stride, pe. The stride counts elements, on both sides. A put is
// complete at its target when it returns, and the _nb forms are at the next barrier.
#define XBRTIME_TRANSFERS_(name, T, x) \
  void xbrtime_##name##_put(T*, const T*, size_t, int, int); \
  void xbrtime_##name##_get(T*, const T*, size_t, int, int); \
  void xbrtime_##name##_put_nb(T*, const T*, size_t, int, int); \
  void xbrtime_##name##_get_nb(T*, const T*, size_t, int, int);
SHMEM_RMA_TYPES_(XBRTIME_TRANSFERS_, )

// Arguments: word, operand, pe. Each returns the old value.
#define XBRTIME_ATOMIC_TYPES_(X, x) SHMEM_SIGNED_TYPES_(X, x) SHMEM_BITWISE_TYPES_(X, x)
#define XBRTIME_EACH_ATOMIC_(X) \
  XBRTIME_ATOMIC_TYPES_(X, _add) XBRTIME_ATOMIC_TYPES_(X, _fetch_add) XBRTIME_ATOMIC_TYPES_(X, _swap) \
  XBRTIME_ATOMIC_TYPES_(X, _min) XBRTIME_ATOMIC_TYPES_(X, _max) \
  XBRTIME_ATOMIC_TYPES_(X, _band) XBRTIME_ATOMIC_TYPES_(X, _bor) XBRTIME_ATOMIC_TYPES_(X, _bxor) \
  XBRTIME_ATOMIC_TYPES_(X, _land) XBRTIME_ATOMIC_TYPES_(X, _lor) XBRTIME_ATOMIC_TYPES_(X, _lxor)
#define XBRTIME_ATOMIC_(name, T, op) T xbrtime_##name##_atomic##op(T*, T, int);
XBRTIME_EACH_ATOMIC_(XBRTIME_ATOMIC_)
#define XBRTIME_OTHER_ATOMICS_(name, T, x) \
  T xbrtime_##name##_atomic_fetch(const T*, int); \
  void xbrtime_##name##_atomic_set(T*, T, int); \
  void xbrtime_##name##_atomic_inc(T*, int); \
  T xbrtime_##name##_atomic_fetch_inc(T*, int); \
  T xbrtime_##name##_atomic_compare_swap(T*, T, T, int); \
  T xbrtime_##name##_atomic_compare_swap_own(T*, T, int);
XBRTIME_ATOMIC_TYPES_(XBRTIME_OTHER_ATOMICS_, )

// Compare-and-swap takes (word, expected, desired, pe). The older (word, expected, pe) stores what
// the caller's own copy of the word holds.
#define XBRTIME_FIFTH_(first, second, third, fourth, fifth, ...) fifth
#define XBRTIME_BY_COUNT_(name, ...) XBRTIME_FIFTH_(__VA_ARGS__, name, name##_own, , , )(__VA_ARGS__)
#define xbrtime_int_atomic_compare_swap(...) XBRTIME_BY_COUNT_(xbrtime_int_atomic_compare_swap, __VA_ARGS__)
#define xbrtime_uint_atomic_compare_swap(...) XBRTIME_BY_COUNT_(xbrtime_uint_atomic_compare_swap, __VA_ARGS__)
#define xbrtime_long_atomic_compare_swap(...) XBRTIME_BY_COUNT_(xbrtime_long_atomic_compare_swap, __VA_ARGS__)
#define xbrtime_ulong_atomic_compare_swap(...) XBRTIME_BY_COUNT_(xbrtime_ulong_atomic_compare_swap, __VA_ARGS__)
#define xbrtime_longlong_atomic_compare_swap(...) XBRTIME_BY_COUNT_(xbrtime_longlong_atomic_compare_swap, __VA_ARGS__)
#define xbrtime_ulonglong_atomic_compare_swap(...) XBRTIME_BY_COUNT_(xbrtime_ulonglong_atomic_compare_swap, __VA_ARGS__)
#define xbrtime_int32_atomic_compare_swap(...) XBRTIME_BY_COUNT_(xbrtime_int32_atomic_compare_swap, __VA_ARGS__)
#define xbrtime_uint32_atomic_compare_swap(...) XBRTIME_BY_COUNT_(xbrtime_uint32_atomic_compare_swap, __VA_ARGS__)
#define xbrtime_int64_atomic_compare_swap(...) XBRTIME_BY_COUNT_(xbrtime_int64_atomic_compare_swap, __VA_ARGS__)
#define xbrtime_uint64_atomic_compare_swap(...) XBRTIME_BY_COUNT_(xbrtime_uint64_atomic_compare_swap, __VA_ARGS__)

// Collectives take any buffers, symmetric or not, and end with a barrier. A suffix picks the algorithm.
#define XBRTIME_MOVES_(name, T, x) \
  /* to, from, count, stride, root */ \
  void xbrtime_##name##_broadcast(T*, const T*, size_t, int, int); \
  void xbrtime_##name##_broadcast_tree(T*, const T*, size_t, int, int); \
  void xbrtime_##name##_broadcast_van_de_geijn(T*, const T*, size_t, int, int); \
  /* to, from, counts, displacements, total count, root */ \
  void xbrtime_##name##_scatter(T*, const T*, const int*, const int*, size_t, int); \
  void xbrtime_##name##_scatter_tree(T*, const T*, const int*, const int*, size_t, int); \
  void xbrtime_##name##_gather(T*, const T*, const int*, const int*, size_t, int); \
  void xbrtime_##name##_gather_tree(T*, const T*, const int*, const int*, size_t, int); \
  void xbrtime_##name##_gather_all(T*, const T*, const int*, const int*, size_t); \
  void xbrtime_##name##_gather_all_ring(T*, const T*, const int*, const int*, size_t); \
  void xbrtime_##name##_gather_all_bruck_concat(T*, const T*, const int*, const int*, size_t); \
  /* to, from, stride of from, stride of to, count for each PE */ \
  void xbrtime_##name##_alltoall(T*, const T*, int, int, size_t); \
  void xbrtime_##name##_alltoall_shift_exchange(T*, const T*, int, int, size_t); \
  /* to, which is symmetric, from, count */ \
  void xbrtime_##name##_collect(T*, const T*, size_t);
SHMEM_RMA_TYPES_(XBRTIME_MOVES_, )

// Arguments: to, from, count, stride and root, as far as each takes them.
#define XBRTIME_EACH_REDUCTION_(X) \
  SHMEM_RMA_TYPES_(X, _sum) SHMEM_RMA_TYPES_(X, _product) SHMEM_RMA_TYPES_(X, _min) \
  SHMEM_RMA_TYPES_(X, _max) SHMEM_INTEGER_TYPES_(X, _and) SHMEM_INTEGER_TYPES_(X, _or) \
  SHMEM_INTEGER_TYPES_(X, _xor)
#define XBRTIME_REDUCTIONS_(name, T, op) \
  void xbrtime_##name##_reduce##op(T*, const T*, size_t, int, int); \
  void xbrtime_##name##_reduce##op##_tree(T*, const T*, size_t, int, int); \
  void xbrtime_##name##_reduce##op##_rabenseifner(T*, const T*, size_t, int, int); \
  void xbrtime_##name##_reduce_all##op(T*, const T*, size_t, int); \
  void xbrtime_##name##_reduce_all##op##_recursive_doubling(T*, const T*, size_t, int); \
  void xbrtime_##name##_reduce_all##op##_rabenseifner(T*, const T*, size_t, int); \
  void xbrtime_##name##op##_reduce(T*, const T*, size_t);
XBRTIME_EACH_REDUCTION_(XBRTIME_REDUCTIONS_)
// clang-format on

#ifdef __cplusplus
}
#endif
