// A three-point median filter over random 32-bit samples.
//
//   median [KIB]
#include "footprint.h"

static uint32_t median(uint32_t a, uint32_t b, uint32_t c) {
  if (a < b) return b < c ? b : a < c ? c : a;
  return a < c ? a : b < c ? c : b;
}

int main(int argc, char** argv) {
  const size_t count = footprint_argument(argc, argv) / (2 * sizeof(uint32_t));
  farside_region_begin("run");
  uint32_t* const in = allocated(malloc(count * sizeof *in));
  uint32_t* const out = allocated(malloc(count * sizeof *out));
  uint32_t random = 1;
  for (size_t i = 0; i < count; ++i) in[i] = next_random(&random);
  for (size_t i = 1; i + 1 < count; ++i) out[i] = median(in[i - 1], in[i], in[i + 1]);
  farside_region_end("run");

  // The samples differ, so the median is the one that has one of the three on each side.
  bool correct = true;
  random = 1;
  uint32_t a = next_random(&random), b = next_random(&random);
  for (size_t i = 1; i + 1 < count; ++i) {
    const uint32_t c = next_random(&random), m = out[i];
    correct &= (a < m) + (b < m) + (c < m) == 1 && (a > m) + (b > m) + (c > m) == 1;
    a = b;
    b = c;
  }
  free(out);
  free(in);
  return node_verdict(correct);
}
