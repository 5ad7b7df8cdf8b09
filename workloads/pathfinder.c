// The cheapest way down a grid of integer costs, moving at most one column with each row.
//
//   pathfinder [vector|scalar [COLUMNS [ROWS]]]
#include "vector_workload.h"

enum { WALL = 1 << 30 };  // The cost just outside the grid.

// NOLINTBEGIN(bugprone-reserved-identifier): clang declares each intrinsic where it is used.
// Each extends the paths in `from`, whose neighbours on both sides can be read, by one row.
VECTOR static void descend_vector(int32_t* to, const int32_t* from, const int32_t* costs,
                                  size_t columns) {
  for (size_t i = 0, vl; i < columns; i += vl) {
    vl = __riscv_vsetvl_e32m4(columns - i);
    const vint32m4_t here = __riscv_vle32_v_i32m4(from + i, vl);
    const vint32m4_t cost = __riscv_vle32_v_i32m4(costs + i, vl);
    const vint32m4_t sides = __riscv_vmin(__riscv_vslide1up(here, (from + i)[-1], vl),
                                          __riscv_vslide1down(here, from[i + vl], vl), vl);
    __riscv_vse32(to + i, __riscv_vadd(__riscv_vmin(sides, here, vl), cost, vl), vl);
  }
}
// NOLINTEND(bugprone-reserved-identifier)

static int32_t least(int32_t left, int32_t right) { return left < right ? left : right; }

static void descend_scalar(int32_t* restrict to, const int32_t* restrict from, const int32_t* costs,
                           size_t columns) {
  for (size_t i = 0; i < columns; ++i) {
    to[i] = costs[i] + least(least((from + i)[-1], from[i + 1]), from[i]);
  }
}

typedef void Descend(int32_t*, const int32_t*, const int32_t*, size_t);

// `paths` has room for two padded rows. Returns the one that holds the result.
static int32_t* descend_all(Descend* descend, int32_t* paths, const int32_t* costs, size_t columns,
                            size_t rows, size_t padded) {
  int32_t* const both[2] = {paths + 16, paths + 16 + padded};
  for (int i = 0; i < 2; ++i) both[i][-1] = both[i][columns] = WALL;
  for (size_t row = 0; row < rows; ++row) {
    descend(both[1 - row % 2], both[row % 2], costs + row * columns, columns);
  }
  return both[rows % 2];
}

// The check: the same recurrence, written to push each path's cost forward.
static void descend_by_pushing(int32_t* to, const int32_t* from, const int32_t* costs,
                               size_t columns) {
  for (size_t i = 0; i < columns; ++i) to[i] = WALL;
  for (size_t i = 0; i < columns; ++i) {
    for (size_t next = i == 0 ? 0 : i - 1; next <= i + 1 && next < columns; ++next) {
      to[next] = least(to[next], from[i] + costs[next]);
    }
  }
}

int main(int argc, char** argv) {
  const bool vector = wants_vectors(argc, argv);
  const size_t columns = size_argument(argc, argv, 2, "COLUMNS", 1024, 1, 1 << 20);
  const size_t rows = size_argument(argc, argv, 3, "ROWS", 32, 1, 1 << 20);
  const size_t padded = (columns / 16 + 2) * 16;
  int32_t* const costs = pages_for(rows * columns, sizeof *costs);
  int32_t* const paths = pages_for(4 * padded, sizeof *paths);
  uint64_t random = 1;
  for (size_t i = 0; i < rows * columns; ++i) costs[i] = (int32_t)next_digit(&random);
  farside_region_begin("kernel");
  const int32_t* found =
      descend_all(vector ? descend_vector : descend_scalar, paths, costs, columns, rows, padded);
  farside_region_end("kernel");
  const int32_t* expected =
      descend_all(descend_by_pushing, paths + 2 * padded, costs, columns, rows, padded);
  const bool correct = memcmp(found, expected, columns * sizeof *found) == 0;
  free(costs);
  free(paths);
  return lone_verdict(correct);
}
