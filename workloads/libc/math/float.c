// Logarithms, sines and cosines of floats, worked in double precision as in glibc. The table and
// the polynomials are musl's.
#include "../musl.h"
//
#include <float.h>
#include <math.h>
#include <math/powf_data.h>

#include "bits.h"

// The encoding of the lowest number that the table covers. It spans one power of two from there.
#define TABLE_START 0x3f330000
#define FLOAT_FRACTION_BITS (FLT_MANT_DIG - 1)

// For a positive normal x = 2^k * c * (1 + r), where the table has 1/c and log2(c).
INLINE double binary_logarithm(float x) {
  const int32_t past_start = __builtin_bit_cast(int32_t, x) - TABLE_START;
  const int32_t k = past_start >> FLOAT_FRACTION_BITS;
  const int32_t within = past_start & ((1 << FLOAT_FRACTION_BITS) - 1);
  const __auto_type entry =
      &__powf_log2_data.tab[within >> (FLOAT_FRACTION_BITS - POWF_LOG2_TABLE_BITS)];
  const double* const c = __powf_log2_data.poly;
  const double r = __builtin_bit_cast(float, TABLE_START + within) * entry->invc - 1;
  const double square = r * r;
  return (entry->logc + k + c[4] * r) + square * (c[2] * r + c[3] + square * (c[0] * r + c[1]));
}

INLINE float logarithm(float x, double log_of_2) {
  const bool ordinary = __builtin_isfpclass(x, __FPCLASS_POSNORMAL);
  return (float)((ordinary ? binary_logarithm(x) : log2((double)x)) * log_of_2);
}

PUBLIC float log2f(float x) { return logarithm(x, 1); }
PUBLIC float logf(float x) { return logarithm(x, M_LN2); }
PUBLIC float log10f(float x) { return logarithm(x, M_LN2 / M_LN10); }

// What M_PI_2 lacks of the true value.
#define PI_2_REST 0x1.1a62633145c07p-54
// Below this the sine of a float rounds to the float, and above that its reduction needs more bits.
#define TINY 0x1p-12F
#define LARGE 0x1p28F

// The sine of x plus a number of quarter turns.
INLINE float sine(float x, long quarters) {
  const long whole = __builtin_lround(x * M_2_PI);
  const double rest =
      __builtin_fma(-(double)whole, PI_2_REST, __builtin_fma(-(double)whole, M_PI_2, x));
  quarters += whole;
  const float magnitude = quarters & 1 ? __cosdf(rest) : __sindf(rest);
  return quarters & 2 ? -magnitude : magnitude;
}

PUBLIC float sinf(float x) {
  if (float_magnitude_below(x, TINY)) return x;
  return float_magnitude_below(x, LARGE) ? sine(x, 0) : (float)sin((double)x);
}

PUBLIC float cosf(float x) {
  return float_magnitude_below(x, LARGE) ? sine(x, 1) : (float)cos((double)x);
}
