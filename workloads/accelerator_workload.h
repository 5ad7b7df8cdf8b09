// What the accelerator's workloads share. Each also computes its answer on the host alone.
#pragma once

#include <farside_accelerator.h>
#include <string.h>

#include "workload.h"

// The items of a loop that fall to one worker. The host takes them all.
struct share {
  uint32_t first, step;
};
#define WHOLE ((struct share){0, 1})
static inline struct share own_share(void) {
  return (struct share){farside_worker(), farside_workers()};
}

static inline uint32_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(state >> 32);
}

// Stands for a computation of this many cycles on a hart, where a turn of the loop takes four.
static inline void compute(uint32_t cycles) {
  uint64_t turns = cycles / 4;
  if (turns != 0) __asm__ volatile("1: addi %0, %0, -1\n bnez %0, 1b" : "+r"(turns));
}

// Zeroed and resident, so that the offload does not pay for first touches.
static inline void* resident(size_t bytes) {
  enum { PAGE = 4096 };
  char* memory = allocated(aligned_alloc(PAGE, (bytes + PAGE - 1) / PAGE * PAGE));
  memset(memory, 0, bytes);
  __asm__ volatile("" : : "r"(memory) : "memory");
  return memory;
}

enum { MOST_SUCCESSORS = 32 };

// The edges of a random graph, from the argument at `index`. The default is the density of the
// Erdős-Rényi graph that the RAB paper's authors ship with HERO: 5,111 edges for 10,000 vertices.
static inline uint32_t edges_argument(int argc, char** argv, int index, uint32_t vertices) {
  return size_argument(argc, argv, index, "edges", (uint64_t)vertices * 5111 / 10000, 0,
                       (uint64_t)vertices * MOST_SUCCESSORS / 2);
}

// How many of those edges leave each vertex.
static inline const uint8_t* random_degrees(uint32_t vertices, uint32_t edges) {
  uint8_t* degrees = allocated(calloc(vertices, 1));
  while (edges != 0) {
    uint8_t* degree = &degrees[next_random() % vertices];
    if (*degree < MOST_SUCCESSORS) ++*degree, --edges;
  }
  return degrees;
}

// This worker's part of the scratchpad.
static inline void* own_buffer(size_t bytes) {
  return (char*)farside_scratchpad() + farside_worker() * ((bytes + 7) / 8 * 8);
}

static inline void offload(void (*kernel)(void*), void* job) {
  if (farside_offload_workers() == 0) {
    fputs("this workload needs an accelerator; use --preset rab, or node.accelerator=on\n", stderr);
    exit(2);
  }
  farside_region_begin("offload");
  const int error = farside_offload(kernel, job);
  farside_region_end("offload");
  if (error != 0) exit(verdict(false));
}

// Prints a digest of the accelerator's answer, and the verdict.
static inline int compare(const uint32_t* answer, const uint32_t* expected, size_t count) {
  uint32_t digest = 0;
  for (size_t index = 0; index < count; ++index) digest = digest * 31 + answer[index];
  printf("answer %08" PRIx32 "\n", digest);
  return verdict(memcmp(answer, expected, count * sizeof *answer) == 0);
}
