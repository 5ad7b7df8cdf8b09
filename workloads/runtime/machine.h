// What the runtime knows about its node. Both faces, OpenSHMEM and xbrtime, are built on this.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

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

// In the tree of namespaces.h: the address of the next table, or else minus the distance from the
// nodes' own namespaces to an object's.
typedef intptr_t TreeEntry;
// What one entry covers at each level, as a power of two. Objects are whole lines.
enum { MIB_SHIFT = 20, PAGE_SHIFT = 12, LINE_SHIFT = 6 };

// The largest memory.line. What the runtime reads in every operation shares no line with the
// program's variables, or other PEs' stores to those would keep taking it from the L1.
#define OWN_LINES __attribute__((aligned(128)))

struct OWN_LINES Machine {
  int64_t local_pe;    // This PE, or no PE while its operations on itself must go through the NIC.
  uint64_t xbgas_pes;  // 0 on RDMA, so that one comparison checks the PE and picks the transport.
  int pe, pes;
  bool threaded;      // Threads may be in the runtime at the same time.
  bool any_threaded;  // On PE 0 alone: that is so on some PE.
  uintptr_t heap;
  TreeEntry* tree;
  size_t tree_bytes;  // How much of the heap it covers.
  void* exiting_thread;
  struct Settings settings;
  size_t heap_size;
  char* barrier_page;
  TreeEntry first_mib[1 << (MIB_SHIFT - PAGE_SHIFT)];  // The tree's table for it, kept at hand.
};

extern struct Machine farside_machine;

// Makes the compiler find `value` here and once. It does not know when the core waits for a load.
#define COMPUTE_NOW(value) __asm__ volatile("" : "+r"(value))

// What an operation reads of the machine to choose its path.
struct Route {
  const struct Machine* machine;
  int64_t local_pe;
  uint64_t xbgas_pes;
  uintptr_t heap;
};

// Loads the fields together, so that their latencies overlap.
ALWAYS_INLINE struct Route load_route(void) {
  const struct Machine* machine = &farside_machine;
  COMPUTE_NOW(machine);
  struct Route route = {machine, machine->local_pe, machine->xbgas_pes, machine->heap};
  __asm__ volatile("" : "+r"(route.local_pe), "+r"(route.xbgas_pes), "+r"(route.heap));
  return route;
}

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

static inline void* this_thread(void) { return __builtin_thread_pointer(); }

// Reports a misuse of the runtime, and ends the program on every node.
_Noreturn __attribute__((format(printf, 1, 2))) void farside_misuse(const char* format, ...);
// malloc() that does not fail.
void* farside_private(size_t bytes);
// Grows a private array of `count` elements, if it has no room for one more.
void* farside_make_room(void* array, size_t count, size_t* capacity, size_t width);
