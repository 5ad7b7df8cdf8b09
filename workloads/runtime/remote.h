// Remote access on either transport. Operations from one node to another take effect in order.
//
// The inline functions are the xBGAS fast path for single values. Its one check of the PE also
// picks the transport, so neither pays for the other.
#pragma once

#include <string.h>
#include <xbgas.h>

#include "rdma.h"

void farside_put(void* to, const void* from, size_t bytes, int pe, enum Until until);
void farside_get(void* to, const void* from, size_t bytes, int pe, enum Until until);
// A strided put has read its source when it returns.
void farside_put_strided(const struct Strided* elements, int pe);
void farside_get_strided(const struct Strided* elements, int pe, enum Until until);
void farside_sent(void);
// Completes every operation of this node.
void farside_quiet(void);

// The xBGAS paths that must first search the heap for the namespace.
void farside_store(void* to, uint64_t value, int pe, size_t width);
uint64_t farside_load(const void* from, int pe, size_t width);
void farside_update(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic);
uint64_t farside_fetch(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
                       uint64_t expected);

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
#define EACH_AMO(X) X(SWAP, swap) X(ADD, add) X(XOR, xor) X(AND, and) X(OR, or) X(MIN, min) \
  X(MAX, max) X(MIN_UNSIGNED, minu) X(MAX_UNSIGNED, maxu)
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
ALWAYS_INLINE bool needs_rdma(int pe) { return (unsigned)pe >= farside_machine.xbgas_pes; }

// The namespace for this access, or 0 if finding it takes a search.
ALWAYS_INLINE uint64_t quick_space(const void* address, int pe) {
  const struct Machine* machine = &farside_machine;
  uint64_t space = NODE_SPACE;
  if ((uintptr_t)address >= machine->heap) {
    const struct Object* recent = &machine->recent;
    if (__builtin_expect((uintptr_t)address - recent->begin >= recent->size, 0)) return 0;
    space = recent->space;
  }
  space += (int64_t)pe;
  __builtin_assume(space != 0);
  return space;
}

ALWAYS_INLINE void store(void* to, uint64_t value, int pe, size_t width) {
  if (needs_rdma(pe)) return farside_rdma_store(to, value, pe, width);
  const uint64_t space = quick_space(to, pe);
  if (space == 0) return farside_store(to, value, pe, width);
  extended_store(space, to, value, width);
}

ALWAYS_INLINE uint64_t load(const void* from, int pe, size_t width) {
  if (needs_rdma(pe)) return farside_rdma_load(from, pe, width);
  const uint64_t space = quick_space(from, pe);
  return space == 0 ? farside_load(from, pe, width) : arrived(extended_load(space, from, width));
}

ALWAYS_INLINE void update(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic) {
  if (needs_rdma(pe)) return farside_rdma_update(word, operand, pe, width, atomic);
  const uint64_t space = quick_space(word, pe);
  if (space == 0) return farside_update(word, operand, pe, width, atomic);
  extended_update(space, word, operand, width, atomic);
}

ALWAYS_INLINE uint64_t fetch(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
                             uint64_t expected) {
  if (needs_rdma(pe)) return farside_rdma_fetch(word, operand, pe, width, atomic, expected);
  const uint64_t space = quick_space(word, pe);
  if (space == 0) return farside_fetch(word, operand, pe, width, atomic, expected);
  return arrived(extended_fetch(space, word, operand, width, atomic, expected));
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
