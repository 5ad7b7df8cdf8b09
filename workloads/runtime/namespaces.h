// The namespaces of symmetric objects. On xBGAS each object of the heap gets a run of them, one for
// each node, while shmem.namespaces lasts. All other memory is reached through the nodes' own.
//
// A radix tree finds the run from an address in at most three loads, however many objects there
// are. Like a page table with huge pages, it ends early where one object fills a MiB or a page.
// The first MiB, where first fit puts most small objects, skips the root.
#pragma once

#include "machine.h"

enum { NODE_SPACE = 1 };  // Node 0's own namespace.

// A run, by node 0's namespace in it. It is NODE_SPACE if there are none to be had.
uint64_t farside_take_namespaces(void);
void farside_give_back_namespaces(uint64_t space);
// Other threads may meanwhile look up other objects.
void farside_map_namespaces(uintptr_t begin, size_t bytes, uint64_t space);

ALWAYS_INLINE uint64_t space_in(TreeEntry leaf, int pe) {
  uint64_t own = NODE_SPACE + (int64_t)pe;
  COMPUTE_NOW(own);
  return own - leaf;
}

// The namespace through which `pe` serves `address`.
ALWAYS_INLINE uint64_t space_of(struct Route route, const void* address, int pe) {
  const struct Machine* machine = route.machine;
  const size_t offset = (uintptr_t)address - route.heap;
  TreeEntry entry;
  if (offset >> MIB_SHIFT == 0) {
    entry = machine->first_mib[offset >> PAGE_SHIFT];
    COMPUTE_NOW(entry);
  } else {
    size_t covered = machine->tree_bytes;
    const TreeEntry* slot = machine->tree;
    size_t mib = (offset >> MIB_SHIFT) * sizeof entry;
    __asm__ volatile("" : "+r"(covered), "+r"(slot), "+r"(mib));
    if (offset >= covered) return NODE_SPACE + (int64_t)pe;
    entry = *(const TreeEntry*)((const char*)slot + mib);
    size_t page = (offset >> PAGE_SHIFT) % (1 << (MIB_SHIFT - PAGE_SHIFT)) * sizeof entry;
    COMPUTE_NOW(page);
    if (entry <= 0) return space_in(entry, pe);
    entry = *(const TreeEntry*)(entry + page);
  }
  size_t line = (offset >> LINE_SHIFT) % (1 << (PAGE_SHIFT - LINE_SHIFT)) * sizeof entry;
  COMPUTE_NOW(line);
  if (entry > 0) entry = *(const TreeEntry*)(entry + line);
  return space_in(entry, pe);
}
