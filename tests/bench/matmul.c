// The bundled workload's vector kernel, for bare Spike.
#include "../../workloads/matmul.c"  // NOLINT(bugprone-suspicious-include)

#ifndef ROUNDS
#define ROUNDS 1
#endif

int bench(void) {
  enum { SIDE = 128, SIZE = SIDE * SIDE };
  static double matrices[3][SIZE];
  // Through volatiles, so that it is compiled for any size, as in the workload.
  double* volatile a = matrices[0];
  volatile size_t side = SIDE;
  fill_with_digits(a, 2 * side * side);
  for (int round = 0; round < ROUNDS; ++round) multiply_vector(a + SIZE + SIZE, a, a + SIZE, side);
  return 0;
}
