// One Jacobi sweep: each inner point of a grid becomes the mean of its four neighbours. Both forms
// add in the same order, so their results are identical. `rows` and `columns` count the border.
#pragma once

#include "vector_workload.h"

// NOLINTBEGIN(bugprone-reserved-identifier): clang declares each intrinsic where it is used.
// A row's left and right neighbours come from slides, so that each point is loaded once.
VECTOR static void relax_vector(double* to, const double* from, size_t rows, size_t columns) {
  for (size_t column = 1, vl; column + 1 < columns; column += vl) {
    vl = __riscv_vsetvl_e64m4(columns - 1 - column);
    vfloat64m4_t above = __riscv_vle64_v_f64m4(from + column, vl);
    vfloat64m4_t here = __riscv_vle64_v_f64m4(from + columns + column, vl);
#pragma unroll 3
    for (size_t at = columns + column; at < (rows - 1) * columns; at += columns) {
      const vfloat64m4_t below = __riscv_vle64_v_f64m4(from + at + columns, vl);
      const vfloat64m4_t sides = __riscv_vfadd(__riscv_vfslide1up(here, from[at - 1], vl),
                                               __riscv_vfslide1down(here, from[at + vl], vl), vl);
      const vfloat64m4_t sum = __riscv_vfadd(sides, __riscv_vfadd(above, below, vl), vl);
      __riscv_vse64(to + at, __riscv_vfmul(sum, 0.25, vl), vl);
      above = here;
      here = below;
    }
  }
}
// NOLINTEND(bugprone-reserved-identifier)

static void relax_scalar(double* restrict to, const double* restrict from, size_t rows,
                         size_t columns) {
  for (size_t row = 1; row + 1 < rows; ++row) {
    for (size_t at = row * columns + 1; at < (row + 1) * columns - 1; ++at) {
      to[at] = 0.25 * ((from[at - 1] + from[at + 1]) + (from[at - columns] + from[at + columns]));
    }
  }
}

// The grid to start from. It is the sum of a saddle, which sweeps leave alone, and a wave, which
// each sweep scales by a known factor. `rows` is that of the whole grid.
typedef struct {
  size_t rows, columns;
  double* wave;  // Along a row.
} Field;

static inline double half_turns(size_t index, size_t count) {
  return M_PI * (double)index / (double)(count - 1);
}

static inline Field field_of(size_t rows, size_t columns) {
  const Field field = {rows, columns, pages_for(columns, sizeof(double))};
  for (size_t i = 0; i < columns; ++i) field.wave[i] = sin(half_turns(i, columns));
  return field;
}

// Writes what a row holds after some sweeps.
static inline void expect_row(double* to, const Field* field, size_t row, uint64_t sweeps) {
  const double decay = (cos(half_turns(1, field->rows)) + cos(half_turns(1, field->columns))) / 2;
  const double height = pow(decay, (double)sweeps) * sin(half_turns(row, field->rows));
  const double scale = 1 / (double)(field->rows * field->columns);
  for (size_t i = 0; i < field->columns; ++i) {
    to[i] = (double)(row * i) * scale + height * field->wave[i];
  }
}

// Whether `count` rows, which begin with the grid's row `first`, hold what they should.
static inline bool is_relaxed(const double* grid, const Field* field, size_t first, size_t count,
                              uint64_t sweeps) {
  double* const expected = pages_for(field->columns, sizeof *expected);
  bool correct = true;
  for (size_t row = 0; row < count; ++row, grid += field->columns) {
    expect_row(expected, field, first + row, sweeps);
    for (size_t i = 0; i < field->columns; ++i) correct &= fabs(grid[i] - expected[i]) < 1e-10;
  }
  free(expected);
  return correct;
}
