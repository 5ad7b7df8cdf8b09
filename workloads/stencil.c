// Jacobi iteration of a five-point stencil, on a plate cut into one square tile for each node.
//
//   stencil [SIDE [STEPS]]
//
// After a step, a node puts its edges into its neighbours' halos, fences, and raises their flags.
// The plate starts as a product of sines, which each step scales by a known factor.
#include <math.h>

#include "shmem_workload.h"

enum { WEST, EAST, NORTH, SOUTH, SIDES };

static uint64_t steps_received[SIDES];
static int neighbours[SIDES];   // -1 at the plate's edge, which stays at zero.
static ptrdiff_t side, stride;  // A tile has a halo of one cell all round.

static void relax(double* restrict to, const double* restrict from) {
  for (ptrdiff_t y = 1; y <= side; ++y) {
    for (ptrdiff_t i = y * stride + 1; i <= y * stride + side; ++i) {
      to[i] = 0.2 * (from[i] + from[i - 1] + from[i + 1] + from[i - stride] + from[i + stride]);
    }
  }
}

// Two tiles alternate. A neighbour's flag shows that it has also finished reading the other one.
static void exchange(double* tile, uint64_t step) {
  const ptrdiff_t first = stride + 1;
  const ptrdiff_t edges[SIDES] = {first, first + side - 1, first, side * stride + 1};
  const ptrdiff_t to_halo[SIDES] = {side, -side, side * stride, -side * stride};
  for (int way = 0; way < SIDES; ++way) {
    if (neighbours[way] < 0) continue;
    double* edge = tile + edges[way];
    if (way == WEST || way == EAST) {
      shmem_double_iput(edge + to_halo[way], edge, stride, stride, side, neighbours[way]);
    } else {
      shmem_double_put(edge + to_halo[way], edge, side, neighbours[way]);
    }
  }
  shmem_fence();  // The flags must not overtake the edges.
  for (int way = 0; way < SIDES; ++way) {
    if (neighbours[way] < 0) continue;
    shmem_uint64_atomic_set(&steps_received[way ^ 1], step, neighbours[way]);
  }
  for (int way = 0; way < SIDES; ++way) {
    if (neighbours[way] >= 0) shmem_uint64_wait_until(&steps_received[way], SHMEM_CMP_GE, step);
  }
}

// One direction's sine over a tile and its halo.
static double* wave(double angle, ptrdiff_t offset) {
  double* values = private_array(stride, sizeof *values);
  for (ptrdiff_t i = 0; i < stride; ++i) values[i] = sin(angle * (double)(offset + i));
  return values;
}

int main(int argc, char** argv) {
  side = (ptrdiff_t)size_argument(argc, argv, 1, "SIDE", 16, 1, 1e5);
  const uint64_t steps = size_argument(argc, argv, 2, "STEPS", 4, 1, 1e9);
  stride = side + 2;
  shmem_init();
  const int me = shmem_my_pe(), nodes = shmem_n_pes();
  int down = (int)sqrt(nodes);
  while (nodes % down != 0) --down;
  const int across = nodes / down, column = me % across, row = me / across;
  neighbours[WEST] = column > 0 ? me - 1 : -1;
  neighbours[EAST] = column + 1 < across ? me + 1 : -1;
  neighbours[NORTH] = row > 0 ? me - across : -1;
  neighbours[SOUTH] = row + 1 < down ? me + across : -1;

  const double x_angle = 2 * M_PI / (double)(across * side + 1);
  const double y_angle = M_PI / (double)(down * side + 1);
  const double *x_wave = wave(x_angle, column * side), *y_wave = wave(y_angle, row * side);
  double* tiles[2] = {shared_array(stride * stride, sizeof(double)),
                      shared_array(stride * stride, sizeof(double))};
  for (ptrdiff_t y = 0; y < stride; ++y) {
    for (ptrdiff_t x = 0; x < stride; ++x) tiles[0][y * stride + x] = x_wave[x] * y_wave[y];
  }

  const uint64_t began = region_begin("stencil");
  for (uint64_t step = 1; step <= steps; ++step) {
    relax(tiles[step % 2], tiles[1 - step % 2]);
    exchange(tiles[step % 2], step);
  }
  const uint64_t nanoseconds = region_end("stencil", began);

  const double scale = pow(0.2 * (1 + 2 * cos(x_angle) + 2 * cos(y_angle)), (double)steps);
  const double rounding = 2e-15 * (double)(steps + 4);
  uint64_t errors = 0;
  for (ptrdiff_t y = 1; y <= side; ++y) {
    for (ptrdiff_t x = 1; x <= side; ++x) {
      const double expected = scale * x_wave[x] * y_wave[y];
      errors += !(fabs(tiles[steps % 2][y * stride + x] - expected) <= rounding);
    }
  }
  return conclude(errors, steps * nodes * side * side, "cells updated", nanoseconds);
}
