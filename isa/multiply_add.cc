// Spike's double-precision multiply-add, on the host's FPU where that gives the very same result.
//
// This definition takes the place of SoftFloat's when Spike's library is loaded. SoftFloat's is the
// larger part of a floating-point program's host time, and it still serves every other case.
#include <softfloat/softfloat.h>

#include <bit>
#include <cmath>
#include <cstdint>

// NOLINTNEXTLINE(readability-identifier-naming): what SoftFloat's own f64_mulAdd() calls.
extern "C" float64_t softfloat_mulAddF64(uint_fast64_t, uint_fast64_t, uint_fast64_t, uint_fast8_t);

namespace {

// Zero, or so far from both ends of the range that nothing below can overflow or be subnormal.
bool is_moderate(float64_t value) {
  constexpr std::uint64_t bias = 1023, reach = 300;
  const std::uint64_t magnitude = value.v << 1;
  return magnitude == 0 || (magnitude >> 53) - (bias - reach) <= 2 * reach;
}

struct Sum {
  double rounded, error;
};

// Knuth's TwoSum: the two parts add up to left + right exactly.
Sum exact_sum(double left, double right) {
  const double rounded = left + right, of_right = rounded - left;
  return {rounded, (left - (rounded - of_right)) + (right - of_right)};
}

// From Boldo and Muller's exact error of an FMA.
[[gnu::always_inline]] inline bool is_exact(double a, double b, double c, double result) {
  const double product = std::fma(a, b, 0.0);  // Unlike a * b, this cannot be fused with a sum.
  const Sum low = exact_sum(c, std::fma(a, b, -product));
  const Sum high = exact_sum(product, low.rounded);
  return ((high.rounded - result) + high.error) + low.error == 0;
}

[[gnu::target_clones("fma", "default")]] double multiply_add(double a, double b, double c) {
  const double result = std::fma(a, b, c);
  if (!is_exact(a, b, c, result)) softfloat_exceptionFlags |= softfloat_flag_inexact;
  return result;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
float64_t f64_mulAdd(float64_t left, float64_t right, float64_t addend) {
  if (softfloat_roundingMode != softfloat_round_near_even || !is_moderate(left) ||
      !is_moderate(right) || !is_moderate(addend)) {
    return softfloat_mulAddF64(left.v, right.v, addend.v, 0);
  }
  const double result = multiply_add(std::bit_cast<double>(left.v), std::bit_cast<double>(right.v),
                                     std::bit_cast<double>(addend.v));
  return {std::bit_cast<std::uint64_t>(result)};
}
