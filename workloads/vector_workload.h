// What the vector workloads share. Each has a scalar and a vector form, chosen by its first
// argument, and times its kernel in the region "kernel". Only functions marked VECTOR may use RVV.
#pragma once

#include <farside.h>
#include <riscv_vector.h>
#include <string.h>
#include <xbrtime.h>

#include "workload.h"

#define VECTOR __attribute__((target("arch=+v"), noinline))

static inline bool wants_vectors(int argc, char** argv) {
  if (argc < 2 || strcmp(argv[1], "vector") == 0) return true;
  if (strcmp(argv[1], "scalar") == 0) return false;
  fprintf(stderr, "%s: the first argument is '%s', but must be scalar or vector\n", argv[0],
          argv[1]);
  exit(2);
}

// Zeroed and resident, on pages of its own.
static inline void* pages_for(size_t count, size_t size) {
  enum { PAGE = 4096 };
  const size_t bytes = (count * size + PAGE - 1) / PAGE * PAGE;
  char* memory = allocated(aligned_alloc(PAGE, bytes));
  memset(memory, 0, bytes);
  for (size_t at = 0; at < bytes; at += PAGE) ((volatile char*)memory)[at] = 0;
  return memory;
}

// Small whole numbers, so that sums are exact in any order.
static inline unsigned next_digit(uint64_t* state) {
  *state = *state * UINT64_C(6364136223846793005) + 1;
  return (unsigned)(*state >> 61);
}

static inline void fill_with_digits(double* values, size_t count) {
  uint64_t random = 1;
  for (size_t i = 0; i < count; ++i) values[i] = next_digit(&random);
}

// Freivalds's check: C x must equal A (B x).
static inline bool is_product(const double* c, const double* a, const double* b, size_t n) {
  double* bx = pages_for(n, sizeof *bx);
  for (size_t i = 0; i < n * n; ++i) bx[i / n] += b[i] * (double)(i % n + 1);
  bool correct = true;
  for (size_t row = 0; row < n; ++row) {
    double difference = 0;
    for (size_t k = 0; k < n; ++k) {
      difference += c[row * n + k] * (double)(k + 1) - a[row * n + k] * bx[k];
    }
    correct &= difference == 0;
  }
  free(bx);
  return correct;
}

// For a workload whose nodes work alone: only node 0 reports success.
static inline int lone_verdict(bool correct) {
  xbrtime_init();
  return xbrtime_mype() == 0 || !correct ? verdict(correct) : 0;
}
