// Jacobi sweeps over a square grid of doubles, on each node by itself.
//
//   jacobi-2d [vector|scalar [N [SWEEPS]]]
#include "relaxation.h"

int main(int argc, char** argv) {
  const bool vector = wants_vectors(argc, argv);
  const size_t n = size_argument(argc, argv, 2, "N", 130, 3, 1 << 14);
  const uint64_t sweeps = size_argument(argc, argv, 3, "SWEEPS", 4, 1, 1e5);
  const Field field = field_of(n, n);
  double* const grids[2] = {pages_for(n * n, sizeof(double)), pages_for(n * n, sizeof(double))};
  for (size_t row = 0; row < n; ++row) expect_row(grids[0] + row * n, &field, row, 0);
  memcpy(grids[1], grids[0], n * n * sizeof(double));
  farside_region_begin("kernel");
  for (uint64_t sweep = 0; sweep < sweeps; ++sweep) {
    (vector ? relax_vector : relax_scalar)(grids[1 - sweep % 2], grids[sweep % 2], n, n);
  }
  farside_region_end("kernel");
  const bool correct = is_relaxed(grids[sweeps % 2], &field, 0, n, sweeps);
  free(grids[0]);
  free(grids[1]);
  free(field.wave);
  return lone_verdict(correct);
}
