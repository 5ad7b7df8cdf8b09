// Jacobi sweeps over a grid that is cut into bands of rows, one for each node. After a sweep, each
// node puts its first and last rows into its neighbours' halos.
//
//   vector-stencil [vector|scalar [COLUMNS [ROWS [SWEEPS]]]]      ROWS is for each node
#include "relaxation.h"

int main(int argc, char** argv) {
  const bool vector = wants_vectors(argc, argv);
  const size_t columns = size_argument(argc, argv, 2, "COLUMNS", 258, 3, 1 << 16);
  const size_t rows = size_argument(argc, argv, 3, "ROWS", 32, 1, 1 << 16);
  const uint64_t sweeps = size_argument(argc, argv, 4, "SWEEPS", 4, 1, 1e5);
  xbrtime_init();
  const int me = xbrtime_mype(), nodes = xbrtime_num_pes();
  const Field field = field_of(nodes * rows + 2, columns);
  const size_t row_bytes = columns * sizeof(double);
  double* grids[2];
  for (int i = 0; i < 2; ++i) {
    grids[i] = allocated(xbrtime_malloc((rows + 2) * row_bytes));
    for (size_t row = 0; row < rows + 2; ++row) {
      expect_row(grids[i] + row * columns, &field, me * rows + row, 0);
    }
  }
  xbrtime_barrier();

  farside_region_begin("kernel");
  for (uint64_t sweep = 0; sweep < sweeps; ++sweep) {
    double* const to = grids[1 - sweep % 2];
    (vector ? relax_vector : relax_scalar)(to, grids[sweep % 2], rows + 2, columns);
    farside_region_begin("exchange");
    if (me > 0) xbrtime_putmem_nbi(to + (rows + 1) * columns, to + columns, row_bytes, me - 1);
    if (me + 1 < nodes) xbrtime_putmem_nbi(to, to + rows * columns, row_bytes, me + 1);
    xbrtime_barrier();
    farside_region_end("exchange");
  }
  farside_region_end("kernel");

  const bool correct = is_relaxed(grids[sweeps % 2], &field, me * rows, rows + 2, sweeps);
  free(field.wave);
  return me == 0 || !correct ? verdict(correct) : 0;
}
