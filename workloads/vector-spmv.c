// y = A x for a random sparse matrix in compressed rows. The vector form gathers from x, with one
// translation for each element, and ends each row with a reduction.
//
//   vector-spmv [vector|scalar [ROWS [MEAN_ENTRIES_IN_A_ROW]]]
#include "vector_workload.h"

typedef struct {
  size_t rows;
  size_t* starts;     // Of each row's entries, and the end of the last.
  uint64_t* offsets;  // Of each entry's element of x, in bytes.
  double* values;
} Matrix;

// NOLINTBEGIN(bugprone-reserved-identifier): clang declares each intrinsic where it is used.
VECTOR static void multiply_vector(double* y, const Matrix* a, const double* x) {
  for (size_t row = 0; row < a->rows; ++row) {
    vfloat64m1_t sum = __riscv_vfmv_s_f_f64m1(0, 1);
    for (size_t at = a->starts[row], end = a->starts[row + 1], vl; at < end; at += vl) {
      vl = __riscv_vsetvl_e64m1(end - at);
      const vuint64m1_t offsets = __riscv_vle64_v_u64m1(a->offsets + at, vl);
      const vfloat64m1_t values = __riscv_vle64_v_f64m1(a->values + at, vl);
      sum = __riscv_vfredusum(__riscv_vfmul(values, __riscv_vluxei64(x, offsets, vl), vl), sum, vl);
    }
    y[row] = __riscv_vfmv_f(sum);
  }
}
// NOLINTEND(bugprone-reserved-identifier)

static void multiply_scalar(double* y, const Matrix* a, const double* x) {
  for (size_t row = 0; row < a->rows; ++row) {
    double sum = 0;
    for (size_t at = a->starts[row]; at < a->starts[row + 1]; ++at) {
      sum += a->values[at] * *(const double*)((const char*)x + a->offsets[at]);
    }
    y[row] = sum;
  }
}

int main(int argc, char** argv) {
  const bool vector = wants_vectors(argc, argv);
  const size_t rows = size_argument(argc, argv, 2, "ROWS", 2048, 1, 1 << 24);
  const size_t mean = size_argument(argc, argv, 3, "MEAN_ENTRIES_IN_A_ROW", 24, 1, 1 << 16);
  Matrix a = {rows, pages_for(rows + 1, sizeof(size_t)), NULL, NULL};
  uint64_t random = 1;
  for (size_t row = 0; row < rows; ++row) {
    a.starts[row + 1] = a.starts[row] + (2 * mean * next_digit(&random) + 3) / 7;
  }
  a.offsets = pages_for(a.starts[rows] + 1, sizeof *a.offsets);
  a.values = pages_for(a.starts[rows] + 1, sizeof *a.values);
  double* const x = pages_for(3 * rows, sizeof *x);
  double* const y = x + rows;
  double* const expected = y + rows;
  for (size_t row = 0; row < rows; ++row) {
    x[row] = (double)row;
    uint64_t sum = 0;
    for (size_t at = a.starts[row]; at < a.starts[row + 1]; ++at) {
      const unsigned value = next_digit(&random);
      const uint64_t column = (random >> 24 & UINT32_MAX) * rows >> 32;
      a.values[at] = value;
      a.offsets[at] = column * sizeof *x;
      sum += value * column;
    }
    expected[row] = (double)sum;
  }
  farside_region_begin("kernel");
  (vector ? multiply_vector : multiply_scalar)(y, &a, x);
  farside_region_end("kernel");
  bool correct = true;
  for (size_t row = 0; row < rows; ++row) correct &= y[row] == expected[row];
  free(a.starts);
  free(a.offsets);
  free(a.values);
  free(x);
  return lone_verdict(correct);
}
