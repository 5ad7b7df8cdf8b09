// Where the allocator's memory comes from, and when it goes back. The rules and their constants are
// glibc's defaults, from mallopt(3), so a program makes about the same system calls and page
// faults.
#pragma once

#include <stdatomic.h>

#include "chunk.h"

// An arena grows by this much more than it needs, and keeps as much when it shrinks.
#define TOP_PAD (128UL << 10)
// A thread's arena is made of heaps of this size and alignment, each starting with its address.
#define HEAP_SIZE (64UL << 20)

// A chunk this large gets a mapping to itself if no arena has room. Freeing one raises the
// threshold past its size, so the next of its kind stays in an arena.
extern _Atomic size_t farside_mmap_threshold;
// An arena shrinks when this much is free at its top.
extern _Atomic size_t farside_trim_threshold;

INLINE size_t threshold(_Atomic size_t* which) {
  return atomic_load_explicit(which, memory_order_relaxed);
}

// Each of these that returns a pointer returns NULL if the system refuses.
Chunk* farside_map_chunk(size_t size, size_t alignment);
Chunk* farside_remap_chunk(Chunk* chunk, size_t size);
void farside_unmap_chunk(Chunk* chunk);

// Moves the program break, and returns where it was.
char* farside_move_break(intptr_t bytes);

// A heap is all reserved at once, and made usable as it fills.
char* farside_reserve_heap(size_t usable);
bool farside_extend_heap(char* end, size_t bytes);
