// Adds two vectors of 32-bit integers into a third.
//
//   vvadd [KIB]
#include "footprint.h"

int main(int argc, char** argv) {
  const size_t count = footprint_argument(argc, argv) / (3 * sizeof(uint32_t));
  farside_region_begin("run");
  uint32_t* const left = allocated(malloc(count * sizeof *left));
  uint32_t* const right = allocated(malloc(count * sizeof *right));
  uint32_t* const sum = allocated(malloc(count * sizeof *sum));
  for (size_t i = 0; i < count; ++i) {
    left[i] = i;
    right[i] = 2 * i + 1;
  }
  for (size_t i = 0; i < count; ++i) sum[i] = left[i] + right[i];
  farside_region_end("run");

  uint32_t wrong = 0;
  for (size_t i = 0; i < count; ++i) wrong |= sum[i] ^ (3 * i + 1);
  free(sum);
  free(right);
  free(left);
  return node_verdict(wrong == 0);
}
