// y += a x in doubles: two loads and a store for each multiply, so memory sets its pace.
//
//   axpy [vector|scalar [LENGTH [ROUNDS]]]
#include "vector_workload.h"

// NOLINTBEGIN(bugprone-reserved-identifier): clang declares each intrinsic where it is used.
VECTOR static void axpy_vector(double* y, double a, const double* x, size_t length) {
  for (size_t i = 0, vl; i < length; i += vl) {
    vl = __riscv_vsetvl_e64m8(length - i);
    const vfloat64m8_t from = __riscv_vle64_v_f64m8(x + i, vl);
    __riscv_vse64(y + i, __riscv_vfmacc(__riscv_vle64_v_f64m8(y + i, vl), a, from, vl), vl);
  }
}
// NOLINTEND(bugprone-reserved-identifier)

static void axpy_scalar(double* restrict y, double a, const double* restrict x, size_t length) {
#pragma unroll 4
  for (size_t i = 0; i < length; ++i) y[i] += a * x[i];
}

int main(int argc, char** argv) {
  const bool vector = wants_vectors(argc, argv);
  const size_t length = size_argument(argc, argv, 2, "LENGTH", 16384, 1, 1 << 28);
  const uint64_t rounds = size_argument(argc, argv, 3, "ROUNDS", 1, 1, 1e6);
  double* const x = pages_for(length, sizeof *x);
  double* const y = pages_for(length, sizeof *y);
  for (size_t i = 0; i < length; ++i) x[i] = (double)i, y[i] = 1;
  farside_region_begin("kernel");
  for (uint64_t round = 0; round < rounds; ++round) {
    (vector ? axpy_vector : axpy_scalar)(y, 3, x, length);
  }
  farside_region_end("kernel");
  bool correct = true;
  for (size_t i = 0; i < length; ++i) correct &= y[i] == (double)(1 + 3 * rounds * i);
  free(x);
  free(y);
  return lone_verdict(correct);
}
