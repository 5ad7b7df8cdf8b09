// A heap under one lock. The main arena lies below the program break, and others in mapped heaps.
//
// No two free chunks are neighbours, and none touches the top, which is the free space at the end.
#pragma once

#include "bins.h"
#include "pages.h"

// Chunks up to this size wait on a stack, and coalesce only when the arena runs short.
#define QUICK 128UL

typedef struct Arena {
  int lock;
  bool has_quick;
  size_t flags;  // Of each of its chunks that follows a used one.
  Chunk* top;
  char* usable_end;  // Of the heap that holds the top.
  Chunk* quick[QUICK / ALIGNMENT + 1];
  Bins bins;
  struct Arena* next;  // These two belong to threads.c.
  size_t threads;
} Arena;

extern Arena farside_main_arena;

// musl's own lock, which costs no atomic operation until the program starts a thread.
void take_lock(int* lock) __asm__("__lock");
void release_lock(int* lock) __asm__("__unlock");

INLINE Arena* arena_of(const Chunk* chunk) {
  return chunk->tag & IN_HEAP ? *(Arena**)((uintptr_t)chunk & -HEAP_SIZE) : &farside_main_arena;
}

// The caller of these holds the arena's lock.

// Returns a chunk of at least `size`, or NULL if it should have a mapping to itself.
Chunk* farside_arena_allocate(Arena* arena, size_t size);
// The same, with the block aligned to a power of two above ALIGNMENT.
Chunk* farside_arena_align(Arena* arena, size_t size, size_t alignment);
void farside_arena_free(Arena* arena, Chunk* chunk);
// Changes a chunk's size where it lies, if there is room.
bool farside_arena_resize(Arena* arena, Chunk* chunk, size_t size);
