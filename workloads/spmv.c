// Multiplies a banded sparse matrix, in compressed rows, by a vector.
//
//   spmv [KIB]
#include "footprint.h"

enum { PER_ROW = 8, BAND = 4096 };

// Entries are small whole numbers, so every sum is exact.
static uint32_t value_from(uint32_t random) { return random >> 28; }
static uint32_t element(size_t column) { return column % 16; }

static size_t column_from(uint32_t random, size_t row, size_t rows) {
  const size_t column = row + (random >> 16) % (rows < BAND ? 16 : BAND);
  return column < rows ? column : column - rows;
}

int main(int argc, char** argv) {
  const size_t row_bytes = PER_ROW * (sizeof(double) + sizeof(uint32_t)) + 2 * sizeof(double) + 4;
  const size_t rows = footprint_argument(argc, argv) / row_bytes;
  farside_region_begin("run");
  double* const values = allocated(malloc(rows * PER_ROW * sizeof *values));
  uint32_t* const columns = allocated(malloc(rows * PER_ROW * sizeof *columns));
  uint32_t* const starts = allocated(malloc((rows + 1) * sizeof *starts));
  double* const x = allocated(malloc(rows * sizeof *x));
  double* const y = allocated(malloc(rows * sizeof *y));
  uint32_t random = 1, entries = 0;
  for (size_t row = 0; row < rows; ++row) {
    starts[row] = entries;
    x[row] = element(row);
    for (int i = 0; i < PER_ROW; ++i, ++entries) {
      values[entries] = value_from(next_random(&random));
      columns[entries] = column_from(random, row, rows);
    }
  }
  starts[rows] = entries;
  for (size_t row = 0; row < rows; ++row) {
    double sum = 0;
    for (size_t i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
    y[row] = sum;
  }
  farside_region_end("run");

  bool correct = true;
  random = 1;
  for (size_t row = 0; row < rows; ++row) {
    uint32_t sum = 0;
    for (int i = 0; i < PER_ROW; ++i) {
      next_random(&random);
      sum += value_from(random) * element(column_from(random, row, rows));
    }
    correct &= y[row] == sum;
  }
  free(y);
  free(x);
  free(starts);
  free(columns);
  free(values);
  return node_verdict(correct);
}
