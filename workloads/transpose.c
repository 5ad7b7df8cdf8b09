// Transposes a square matrix of doubles into another, in tiles of one cache line a side.
//
//   transpose [KIB]
#include "footprint.h"

enum { TILE = 8 };

static void transpose(const double* from, double* to, size_t side) {
  for (size_t top = 0; top < side; top += TILE) {
    for (size_t left = 0; left < side; left += TILE) {
      for (size_t row = top; row < top + TILE; ++row) {
        for (size_t column = left; column < left + TILE; ++column) {
          to[column * side + row] = from[row * side + column];
        }
      }
    }
  }
}

int main(int argc, char** argv) {
  const size_t elements = footprint_argument(argc, argv) / (2 * sizeof(double));
  size_t side = TILE;
  while ((side + TILE) * (side + TILE) <= elements) side += TILE;
  farside_region_begin("run");
  double* const from = allocated(malloc(side * side * sizeof *from));
  double* const to = allocated(malloc(side * side * sizeof *to));
  for (size_t i = 0; i < side * side; ++i) from[i] = (double)i;
  transpose(from, to, side);
  farside_region_end("run");

  bool correct = true;
  for (size_t row = 0; row < side; ++row) {
    for (size_t column = 0; column < side; ++column) {
      correct &= to[row * side + column] == (double)(column * side + row);
    }
  }
  free(to);
  free(from);
  return node_verdict(correct);
}
