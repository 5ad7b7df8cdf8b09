// What the runtime knows about its node. Both faces, OpenSHMEM and xbrtime, are built on this.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-format off
enum BarrierAlgorithm { BARRIER_DISSEMINATION, BARRIER_TREE, BARRIER_LINEAR };
enum BroadcastAlgorithm { BROADCAST_AUTO, BROADCAST_TREE, BROADCAST_SCATTER_RING, BROADCAST_LINEAR };
enum ReduceAlgorithm { REDUCE_AUTO, REDUCE_DOUBLING, REDUCE_RABENSEIFNER, REDUCE_TREE };
enum CollectAlgorithm { COLLECT_AUTO, COLLECT_BRUCK, COLLECT_RING, COLLECT_LINEAR };
// clang-format on

// The shmem.* parameters, in the order of components/base/shmem_params.h.
struct Settings {
  uint64_t rdma, queue_entries, element_limit, namespaces;
  uint64_t barrier, broadcast, reduce, collect;
};

// Symmetric memory that node p serves as namespace `space + p`.
struct Object {
  uintptr_t begin;
  size_t size;
  uint64_t space;
};
enum { NODE_SPACE = 1 };  // For memory with no namespaces of its own.

struct Machine {
  unsigned xbgas_pes;  // 0 on RDMA, so that one comparison checks the PE and picks the transport.
  int pe, pes;
  bool threaded;         // Threads may be in the runtime at the same time.
  struct Object recent;  // Where the last search of the heap ended.
  uintptr_t heap;
  size_t heap_size;
  char* barrier_page;
  struct Settings settings;
};

extern struct Machine farside_machine;

// The ends of the program's own variables, from the linker.
extern char __ehdr_start[], _end[];

enum { PAGE = 4096, EXIT_STATUS_OFFSET = PAGE - 8 };

// A store to this page of any node makes that node exit. See components/os/layout.h.
static inline char* exit_page(void) { return farside_machine.barrier_page - PAGE; }

static inline bool is_pe(int pe) { return (unsigned)pe < (unsigned)farside_machine.pes; }

static inline bool is_symmetric(const void* address) {
  const uintptr_t at = (uintptr_t)address;
  return at - farside_machine.heap < farside_machine.heap_size ||
         (at >= (uintptr_t)__ehdr_start && at < (uintptr_t)_end);
}

static inline size_t smaller(size_t left, size_t right) { return left < right ? left : right; }

// Ends the program on every node.
_Noreturn void farside_global_exit(int status);
// Reports a misuse of the runtime, and ends the program on every node.
_Noreturn __attribute__((format(printf, 1, 2))) void farside_misuse(const char* format, ...);
// malloc() that does not fail.
void* farside_private(size_t bytes);
