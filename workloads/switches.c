// Two threads that yield to each other, to time a context switch on a node with one core. In the
// vector form each keeps a value of its own in a vector register, which the kernel must move.
//
//   switches [vector|scalar [ROUNDS]]
#include <pthread.h>
#include <sched.h>

#include "vector_workload.h"

enum { WARM_UP = 4 };
static bool vector;
static uint64_t rounds;

VECTOR static void keep(uint64_t value) {
  __asm__ volatile("vsetivli zero, 1, e64, m1, ta, ma\nvmv.s.x v31, %0" ::"r"(value));
}

// Farside's system calls leave the vector registers alone.
VECTOR static uint64_t kept(void) {
  uint64_t value;
  __asm__ volatile("vmv.x.s %0, v31" : "=r"(value));
  return value;
}

static void yield(uint64_t times) {
  for (; times > 0; --times) sched_yield();
}

static void* partner(void* correct) {
  if (vector) keep(2);
  yield(rounds + WARM_UP + 1);
  *(bool*)correct = !vector || kept() == 2;
  return NULL;
}

int main(int argc, char** argv) {
  vector = wants_vectors(argc, argv);
  rounds = size_argument(argc, argv, 2, "ROUNDS", 100, 1, 1e9);
  bool correct = false;
  pthread_t other;
  if (pthread_create(&other, NULL, partner, &correct) != 0) return verdict(false);
  if (vector) keep(1);
  yield(WARM_UP);
  farside_region_begin("kernel");
  yield(rounds);
  farside_region_end("kernel");
  pthread_join(other, NULL);
  return lone_verdict(correct && (!vector || kept() == 1));
}
