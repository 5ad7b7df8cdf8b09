// Exponentials by table look-up, as in glibc; Zig's divide. The tables and coefficients are those
// that musl keeps for pow and powf.
//
// With N entries, the result is 2^(k/N) from the table times a short polynomial in what is left.
#include "../musl.h"
//
#include <math.h>
#include <math/exp2f_data.h>
#include <math/exp_data.h>

#include "bits.h"

#define N (1L << EXP_TABLE_BITS)
#define FLOAT_N (1L << EXP2F_TABLE_BITS)

// Up to this, 2^x and e^x are normal doubles.
#define ORDINARY 700

// 2^(k/N) * (1 + excess), where that is a normal double.
INLINE double from_table(int64_t k, double excess) {
  const uint64_t* const entry = &__exp_data.tab[2 * (k & (N - 1))];
  const double power = double_of(entry[1] + ((uint64_t)k << (FRACTION_BITS - EXP_TABLE_BITS)));
  return __builtin_fma(power, excess + double_of(entry[0]), power);
}

// Each of these two divides its result by 2^scale.
INLINE double natural(double x, int64_t scale) {
  const double* const c = __exp_data.poly;
  const int64_t k = __builtin_lround(x * __exp_data.invln2N);
  const double r = x + (double)k * __exp_data.negln2hiN + (double)k * __exp_data.negln2loN;
  const double square = r * r;
  return from_table(k - scale * N, r + square * (c[0] + r * c[1] + square * (c[2] + r * c[3])));
}

INLINE double binary(double x, int64_t scale) {
  const double* const c = __exp_data.exp2_poly;
  const int64_t k = __builtin_lround(x * N);
  const double r = x - (double)k / N;
  const double square = r * r;
  return from_table(k - scale * N,
                    r * c[0] + square * (c[1] + r * c[2] + square * (c[3] + r * c[4])));
}

// The last multiplication overflows or underflows, if the result does, and raises the exception.
OUTLINE double extreme(double x, bool is_binary) {
  if (!magnitude_below(x, INFINITY)) return x == -INFINITY ? 0 : x + x;
  const double limit = is_binary ? 1100 : 800;
  const double near = __builtin_fmax(-limit, __builtin_fmin(x, limit));
  const int64_t scale = x < 0 ? -512 : 512;
  return (is_binary ? binary(near, scale) : natural(near, scale)) * power_of_two(scale);
}

PUBLIC double exp(double x) {
  return magnitude_below(x, ORDINARY) ? natural(x, 0) : extreme(x, false);
}

PUBLIC double exp2(double x) {
  return magnitude_below(x, ORDINARY) ? binary(x, 0) : extreme(x, true);
}

// 2^(x * factor / FLOAT_N), worked in double precision.
INLINE float of_float(float x, double factor) {
  if (!float_magnitude_below(x, ORDINARY)) return (float)extreme(x, false);
  const double* const c = __exp2f_data.poly_scaled;
  const double steps = x * factor;
  const int64_t k = __builtin_lround(steps);
  const double r = steps - (double)k;
  const double power = double_of(__exp2f_data.tab[k & (FLOAT_N - 1)] +
                                 ((uint64_t)k << (FRACTION_BITS - EXP2F_TABLE_BITS)));
  return (float)(power * ((c[0] * r + c[1]) * (r * r) + (c[2] * r + 1)));
}

PUBLIC float expf(float x) { return of_float(x, __exp2f_data.invln2_scaled); }
PUBLIC float exp2f(float x) { return of_float(x, FLOAT_N); }
