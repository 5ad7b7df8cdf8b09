// Prints the cycles of each of several OpenMP constructs, repeated. It needs GCC with -fopenmp.
#include <stdint.h>
#include <stdio.h>

enum { REPEATS = 40, CELLS = 4096 };

static double cells[2][CELLS];
static volatile long counter;

static uint64_t now(void) {
  uint64_t cycle;
  __asm__ volatile("rdcycle %0" : "=r"(cycle));
  return cycle;
}

static void relax(int repeat) {
  const double* from = cells[repeat % 2];
#pragma omp parallel for
  for (int i = 1; i < CELLS - 1; ++i) cells[1 - repeat % 2][i] = (from[i - 1] + from[i + 1]) / 2;
}

static void reduce(int repeat) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 256; ++i) sum += (long)cells[0][i] + repeat;
  counter = sum;
}

static void deal_dynamically(int repeat) {
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 64; ++i) cells[0][i] += repeat;
}

static void take_critical(int repeat) {
#pragma omp parallel for
  for (int i = 0; i < 32; ++i) {
#pragma omp critical
    counter += repeat;
  }
}

static void meet(int repeat) {
#pragma omp parallel
  for (int i = 0; i < 8; ++i) {
    counter = repeat;
#pragma omp barrier
  }
}

int main(void) {
  void (*const kernels[])(int) = {relax, reduce, deal_dynamically, take_critical, meet};
  for (size_t kernel = 0; kernel < sizeof kernels / sizeof *kernels; ++kernel) {
    const uint64_t began = now();
    for (int repeat = 0; repeat < REPEATS; ++repeat) kernels[kernel](repeat);
    printf("%lu\n", now() - began);
  }
}
