// What both transports are asked to do.
#pragma once

#include "machine.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// In the order of the RDMA NIC's opcodes.
// clang-format off
enum Atomic { SWAP, ADD, XOR, AND, OR, MIN, MAX, MIN_UNSIGNED, MAX_UNSIGNED, COMPARE_SWAP };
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
