// What each thread keeps to itself, so that most calls take no lock and the rest an idle one: a few
// small chunks of each size, and an arena.
#pragma once

#include "arena.h"

// As in glibc's tcache.
#define LARGEST_CACHED 1040UL
#define CACHE_DEPTH 7
#define CACHE_BINS (LARGEST_CACHED / ALIGNMENT + 1)

typedef struct {
  Arena* arena;  // NULL until the thread first needs one.
  uint8_t room[CACHE_BINS];
  Chunk* stacks[CACHE_BINS];
} ThreadCache;

// Never NULL: it starts as a cache that holds nothing and has no room.
extern _Thread_local ThreadCache* farside_thread_cache __attribute__((tls_model("local-exec")));

ThreadCache* farside_open_thread_cache(void);

INLINE ThreadCache* open_cache(void) {
  return farside_thread_cache->arena != NULL ? farside_thread_cache : farside_open_thread_cache();
}

// Returns a chunk that is not mapped to its arena, whichever thread's that is.
INLINE void return_to_arena(Chunk* chunk) {
  Arena* const arena = arena_of(chunk);
  take_lock(&arena->lock);
  farside_arena_free(arena, chunk);
  release_lock(&arena->lock);
}
