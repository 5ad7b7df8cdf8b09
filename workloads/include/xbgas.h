// The xBGAS instructions as C functions. `space` is a namespace: 0 for this node's own memory, and
// p + 1 for node p. Each function overwrites the extended register e31.
//
// A load stalls only when its value is first used. Stores and bulk transfers are complete only
// after xbgas_fence().
#pragma once

#include <stddef.h>
#include <stdint.h>

// Waits for every earlier access of this thread, remote ones included.
static inline void xbgas_fence(void) { __asm__ volatile("fence rw, rw" : : : "memory"); }

// Atomics and bulk transfers pair an address register with the extended one of the same number.
#define XBGAS_IN_X31(name, address) register const volatile void* name __asm__("x31") = (address)

#define XBGAS_ACCESSES(bits, width)                                                             \
  static inline uint##bits##_t xbgas_load##bits(uint64_t space, const volatile void* address) { \
    uint64_t value;                                                                             \
    __asm__ volatile("eaddie e31, %1, 0\n\terl" #width " %0, %2, e31"                           \
                     : "=r"(value)                                                              \
                     : "r"(space), "r"(address)                                                 \
                     : "memory");                                                               \
    return (uint##bits##_t)value;                                                               \
  }                                                                                             \
  static inline void xbgas_store##bits(uint64_t space, volatile void* address,                  \
                                       uint##bits##_t value) {                                  \
    __asm__ volatile("eaddie e31, %0, 0\n\ters" #width " %2, %1, e31"                           \
                     :                                                                          \
                     : "r"(space), "r"(address), "r"(value)                                     \
                     : "memory");                                                               \
  }
XBGAS_ACCESSES(8, b)
XBGAS_ACCESSES(16, h)
XBGAS_ACCESSES(32, w)
XBGAS_ACCESSES(64, d)

// `instruction` names %0 for its result, %1 for its operand and (x31) for its address.
#define XBGAS_ATOMIC(name, bits, instruction)                                             \
  static inline uint##bits##_t xbgas_##name##bits(uint64_t space, volatile void* address, \
                                                  uint##bits##_t operand) {               \
    XBGAS_IN_X31(x31, address);                                                           \
    uint64_t result;                                                                      \
    __asm__ volatile("eaddie e31, %2, 0\n\t" instruction                                  \
                     : "=r"(result)                                                       \
                     : "r"(operand), "r"(space), "r"(x31)                                 \
                     : "memory");                                                         \
    return (uint##bits##_t)result;                                                        \
  }

// xbgas_fetch_add64() returns the old value. xbgas_add64() does not, so nothing waits for it.
#define XBGAS_AMO(name, bits, width)                                                 \
  XBGAS_ATOMIC(fetch_##name, bits, "eamo" #name "." #width " %0, %1, (x31)")         \
  static inline void xbgas_##name##bits(uint64_t space, volatile void* address,      \
                                        uint##bits##_t operand) {                    \
    XBGAS_IN_X31(x31, address);                                                      \
    __asm__ volatile("eaddie e31, %1, 0\n\teamo" #name "." #width " zero, %0, (x31)" \
                     :                                                               \
                     : "r"(operand), "r"(space), "r"(x31)                            \
                     : "memory");                                                    \
  }

#define XBGAS_ATOMICS(bits, width)                                                               \
  XBGAS_AMO(swap, bits, width)                                                                   \
  XBGAS_AMO(add, bits, width)                                                                    \
  XBGAS_AMO(and, bits, width)                                                                    \
  XBGAS_AMO(or, bits, width)                                                                     \
  XBGAS_AMO(xor, bits, width)                                                                    \
  XBGAS_AMO(min, bits, width)                                                                    \
  XBGAS_AMO(max, bits, width)                                                                    \
  XBGAS_AMO(minu, bits, width)                                                                   \
  XBGAS_AMO(maxu, bits, width)                                                                   \
  XBGAS_ATOMIC(load_reserved, bits, "elr." #width " %0, (x31)")                                  \
  XBGAS_ATOMIC(store_conditional, bits, "esc." #width " %0, %1, (x31)")                          \
  /* Returns the old value, which is `expected` if `desired` was stored. */                      \
  static inline uint##bits##_t xbgas_compare_swap##bits(                                         \
      uint64_t space, volatile void* address, uint##bits##_t expected, uint##bits##_t desired) { \
    XBGAS_IN_X31(x31, address);                                                                  \
    uint64_t old = expected;                                                                     \
    __asm__ volatile("eaddie e31, %2, 0\n\teamocas." #width " %0, %1, (x31)"                     \
                     : "+r"(old)                                                                 \
                     : "r"(desired), "r"(space), "r"(x31)                                        \
                     : "memory");                                                                \
    return (uint##bits##_t)old;                                                                  \
  }
XBGAS_ATOMICS(32, w)
XBGAS_ATOMICS(64, d)

static inline void xbgas_bulk_load(void* local, uint64_t space, const void* remote, size_t bytes) {
  XBGAS_IN_X31(x31, remote);
  __asm__ volatile("eaddie e31, %0, 0\n\teblb zero, %1, x31, %2"
                   :
                   : "r"(space), "r"(local), "r"(bytes), "r"(x31)
                   : "memory");
}

static inline void xbgas_bulk_store(uint64_t space, void* remote, const void* local, size_t bytes) {
  XBGAS_IN_X31(x31, remote);
  __asm__ volatile("eaddie e31, %0, 0\n\tebsb zero, %1, x31, %2"
                   :
                   : "r"(space), "r"(local), "r"(bytes), "r"(x31)
                   : "memory");
}

// Sleeps until this node's own `word` is at least `least`. The wait costs no host time.
static inline void xbgas_wait_for(const volatile uint64_t* word, uint64_t least) {
  while (1) {
    uint64_t value;
    __asm__ volatile("lr.d %0, (%1)" : "=r"(value) : "r"(word) : "memory");
    if (value >= least) return;
    __asm__ volatile(".insn 4, 0x00d00073" : : : "memory");  // wrs.nto
  }
}
