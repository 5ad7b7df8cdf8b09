// What the bundled workloads share: sizes from the command line, and a verdict.
#pragma once

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

// The argument at `index`, or `fallback` if there are fewer. Exits with 2 if it is out of range.
static inline uint64_t size_argument(int argc, char** argv, int index, const char* name,
                                     uint64_t fallback, uint64_t least, uint64_t most) {
  if (index >= argc) return fallback;
  char* end;
  const double value = strtod(argv[index], &end);
  if (end == argv[index] || *end != '\0' || !(value >= (double)least && value <= (double)most) ||
      value != (double)(uint64_t)value) {
    fprintf(stderr, "%s: %s is '%s', but must be a whole number from %" PRIu64 " to %" PRIu64 "\n",
            argv[0], name, argv[index], least, most);
    exit(2);
  }
  return (uint64_t)value;
}

static inline void* allocated(void* memory) {
  if (memory != NULL) return memory;
  fputs("out of memory; choose a smaller size, or raise xbgas.heap or memory.size\n", stderr);
  exit(1);
}

// Prints the line that ends every workload's output, and returns its exit code.
static inline int verdict(bool correct) {
  puts(correct ? "verification passed" : "verification FAILED");
  return correct ? 0 : 1;
}
