// Moving between a floating-point number and its encoding.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "../libc.h"

#define FRACTION_BITS 52

INLINE double double_of(uint64_t bits) { return __builtin_bit_cast(double, bits); }

// These compare encodings, since comparing a NaN would raise an exception. It is below nothing.
INLINE bool magnitude_below(double x, double limit) {
  return __builtin_bit_cast(uint64_t, x) << 1 < __builtin_bit_cast(uint64_t, limit) << 1;
}
INLINE bool float_magnitude_below(float x, float limit) {
  return __builtin_bit_cast(uint32_t, x) << 1 < __builtin_bit_cast(uint32_t, limit) << 1;
}

// For an exponent that a normal double can have.
INLINE double power_of_two(int64_t exponent) {
  return double_of((uint64_t)(exponent + 1023) << FRACTION_BITS);
}
