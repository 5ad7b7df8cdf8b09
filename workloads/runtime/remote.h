// Remote access on either transport. Operations from one node to another take effect in order.
//
// The inline functions are the fast path for single values. Its one check that the PE exists also
// picks the transport, so neither pays for the other.
#pragma once

#include <string.h>
#include <xbgas.h>

#include "local.h"
#include "namespaces.h"
#include "rdma.h"

void farside_put(void* to, const void* from, size_t bytes, int pe, enum Until until);
void farside_get(void* to, const void* from, size_t bytes, int pe, enum Until until);
// A strided put has read its source when it returns.
void farside_put_strided(const struct Strided* elements, int pe);
void farside_get_strided(const struct Strided* elements, int pe, enum Until until);
void farside_sent(void);
// Completes every operation of this node.
void farside_quiet(void);
// Orders this node's operations on each PE, its ordinary stores to itself among them.
void farside_fence(void);

// Transfers of one element, which need no look at their size. The get is blocking.
#define DECLARE_SINGLE(width)                                                    \
  void farside_put##width(void* to, const void* from, int pe, enum Until until); \
  void farside_get##width(void* to, const void* from, int pe);
#define EACH_WIDTH(X) X(1) X(2) X(4) X(8)
EACH_WIDTH(DECLARE_SINGLE)

// `count` elements of a constant `width`.
ALWAYS_INLINE void put_elements(void* to, const void* from, size_t count, size_t width, int pe,
                                enum Until until) {
#define PUT_SINGLE(one) \
  if (width == (one) && count == 1) return farside_put##one(to, from, pe, until);
  EACH_WIDTH(PUT_SINGLE)
  farside_put(to, from, count * width, pe, until);
}

ALWAYS_INLINE void get_elements(void* to, const void* from, size_t count, size_t width, int pe,
                                enum Until until) {
#define GET_SINGLE(one) \
  if (width == (one) && count == 1 && until == UNTIL_RETURN) return farside_get##one(to, from, pe);
  EACH_WIDTH(GET_SINGLE)
  farside_get(to, from, count * width, pe, until);
}

// The old value is in `old` after the next quiet.
void farside_fetch_later(void* old, void* word, uint64_t operand, int pe, size_t width,
                         enum Atomic atomic, uint64_t expected);

// A remote load stalls only its first use, so a blocking routine must use it before it returns.
ALWAYS_INLINE uint64_t arrived(uint64_t value) {
  __asm__ volatile("mv %0, %0" : "+r"(value) : : "memory");
  return value;
}

ALWAYS_INLINE void extended_store(uint64_t space, void* to, uint64_t value, size_t width) {
  if (width == 8) xbgas_store64(space, to, value);
  if (width == 4) xbgas_store32(space, to, value);
  if (width == 2) xbgas_store16(space, to, value);
  if (width == 1) xbgas_store8(space, to, value);
}

ALWAYS_INLINE uint64_t extended_load(uint64_t space, const void* from, size_t width) {
  if (width == 8) return xbgas_load64(space, from);
  if (width == 4) return xbgas_load32(space, from);
  return width == 2 ? xbgas_load16(space, from) : xbgas_load8(space, from);
}

// clang-format off
#define UPDATE_CASE(atomic, name) case atomic: \
  return width == 8 ? xbgas_##name##64(space, word, operand) : xbgas_##name##32(space, word, operand);
#define FETCH_CASE(atomic, name) UPDATE_CASE(atomic, fetch_##name)

ALWAYS_INLINE void extended_update(uint64_t space, void* word, uint64_t operand, size_t width,
                                   enum Atomic atomic) {
  switch (atomic) { EACH_AMO(UPDATE_CASE) default: __builtin_unreachable(); }
}

ALWAYS_INLINE uint64_t extended_fetch(uint64_t space, void* word, uint64_t operand, size_t width,
                                      enum Atomic atomic, uint64_t expected) {
  switch (atomic) { EACH_AMO(FETCH_CASE) default: break; }
  return width == 8 ? xbgas_compare_swap64(space, word, expected, operand)
                    : xbgas_compare_swap32(space, word, expected, operand);
}
// clang-format on

// It is also true of a PE that does not exist, which the RDMA driver then reports.
ALWAYS_INLINE bool needs_rdma(struct Route route, int pe) {
  return (uint64_t)pe >= route.xbgas_pes;
}

ALWAYS_INLINE void store(void* to, uint64_t value, int pe, size_t width) {
  const struct Route route = load_route();
  if (is_local(route, pe)) return write_value(to, value, width);
  if (needs_rdma(route, pe)) return farside_rdma_store(to, value, pe, width);
  extended_store(space_of(route, to, pe), to, value, width);
}

ALWAYS_INLINE uint64_t load(const void* from, int pe, size_t width) {
  const struct Route route = load_route();
  if (is_local(route, pe)) return read_value(from, width);
  if (needs_rdma(route, pe)) return farside_rdma_load(from, pe, width);
  return arrived(extended_load(space_of(route, from, pe), from, width));
}

ALWAYS_INLINE void update(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic) {
  const struct Route route = load_route();
  if (is_local(route, pe) && !begin_loopback())
    return (void)local_fetch(word, operand, width, atomic);
  if (needs_rdma(route, pe)) return farside_rdma_update(word, operand, pe, width, atomic);
  extended_update(space_of(route, word, pe), word, operand, width, atomic);
}

ALWAYS_INLINE uint64_t fetch(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
                             uint64_t expected) {
  const struct Route route = load_route();
  if (is_local(route, pe)) {
    if (atomic != COMPARE_SWAP) return local_fetch(word, operand, width, atomic);
    uint64_t old;
    if (local_compare_swap(&old, word, expected, operand, width)) return old;
  }
  if (needs_rdma(route, pe)) return farside_rdma_fetch(word, operand, pe, width, atomic, expected);
  return arrived(extended_fetch(space_of(route, word, pe), word, operand, width, atomic, expected));
}

// The bits of a value of any type of up to 8 bytes, and back.
#define BITS_OF(value)                 \
  _Generic((value),                    \
      float: read_value(&(value), 4),  \
      double: read_value(&(value), 8), \
      default: (uint64_t)(value))
#define FROM_BITS(T, value) \
  ((union {                 \
     uint64_t bits;         \
     T typed;               \
   }){.bits = (value)}      \
       .typed)
