// The migration paper's smallest test: go to the vector core, use it, and come back.
//
//   round-trip [trap|hint|pin [ROUNDS]]
#include "migration_workload.h"

// The count lives in a vector register, so it survives only if that moves with the thread.
VECTOR static uint64_t count_up(bool first) {
  uint64_t count;
  __asm__ volatile("vsetivli zero, 1, e64, m1, ta, ma");
  if (first) __asm__ volatile("vmv.v.i v31, 0");
  __asm__ volatile("vadd.vi v31, v31, 1\nvmv.x.s %0, v31" : "=r"(count));
  return count;
}

static uint64_t travel(bool first) {
  go_out();
  const uint64_t count = count_up(first);
  go_home();
  return count;
}

int main(int argc, char** argv) {
  choose_route(argc, argv);
  const uint64_t rounds = size_argument(argc, argv, 2, "ROUNDS", 100, 1, 1e9);
  farside_region_begin("first");
  uint64_t count = travel(true);
  farside_region_end("first");
  farside_region_begin("kernel");
  for (uint64_t round = 0; round < rounds; ++round) count = travel(false);
  farside_region_end("kernel");
  return lone_verdict(count == rounds + 1);
}
