// What both transports are asked to do.
#pragma once

#include "machine.h"

// In the order of the RDMA NIC's opcodes.
// clang-format off
enum Atomic { SWAP, ADD, XOR, AND, OR, MIN, MAX, MIN_UNSIGNED, MAX_UNSIGNED, COMPARE_SWAP };
// Those that extension A has, with its names for them.
#define EACH_AMO(X) X(SWAP, swap) X(ADD, add) X(XOR, xor) X(AND, and) X(OR, or) X(MIN, min) \
  X(MAX, max) X(MIN_UNSIGNED, minu) X(MAX_UNSIGNED, maxu)
// clang-format on

// When a transfer has finished with its local buffer.
enum Until {
  UNTIL_RETURN,
  UNTIL_SENT,  // At the next farside_sent(). Only for puts.
  UNTIL_QUIET,
};

// Elements of 1, 2, 4, 8 or 16 bytes. The steps count bytes.
struct Strided {
  char* to;
  const char* from;
  ptrdiff_t to_step, from_step;
  size_t count, width;
};

// Calls run(elements, width) with a width that is constant and fits a register.
#define EACH_RUN(run, elements)                                                     \
  do {                                                                              \
    struct Strided all = (elements);                                                \
    if (all.width == 1) run(all, 1);                                                \
    if (all.width == 2) run(all, 2);                                                \
    if (all.width == 4) run(all, 4);                                                \
    for (; all.width >= 8; all.width -= 8, all.to += 8, all.from += 8) run(all, 8); \
  } while (0)

// Local values of 1, 2, 4 or 8 bytes. The cores allow any alignment.
typedef uint16_t __attribute__((may_alias)) Any16;
typedef uint32_t __attribute__((may_alias)) Any32;
typedef uint64_t __attribute__((may_alias)) Any64;

ALWAYS_INLINE uint64_t read_value(const void* from, size_t width) {
  if (width == 8) return *(const Any64*)from;
  if (width == 4) return *(const Any32*)from;
  return width == 2 ? *(const Any16*)from : *(const uint8_t*)from;
}

ALWAYS_INLINE void write_value(void* to, uint64_t value, size_t width) {
  if (width == 8) *(Any64*)to = value;
  if (width == 4) *(Any32*)to = value;
  if (width == 2) *(Any16*)to = value;
  if (width == 1) *(uint8_t*)to = value;
}

_Noreturn void farside_no_such_pe(int pe);
