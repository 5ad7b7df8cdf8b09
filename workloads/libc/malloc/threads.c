#include "../libc.h"
//
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "threads.h"
#include "top.h"

// As in glibc. Past this many, threads share.
#define ARENAS_PER_CORE 8

// Neither is ever written. The second serves a thread that is ending, or that has no memory.
static const ThreadCache unopened, closed = {.arena = &farside_main_arena};
_Thread_local ThreadCache* farside_thread_cache = (ThreadCache*)&unopened;

// Guards the list of arenas and their counts of threads.
static int lock;
static pthread_key_t exit_key;
static bool has_exit_key;

static bool may_add_arena(size_t arenas) {
  static size_t cores;
  if (arenas < ARENAS_PER_CORE) return true;
  if (cores == 0) cores = sysconf(_SC_NPROCESSORS_ONLN);
  return arenas < ARENAS_PER_CORE * cores;
}

static Arena* least_used_arena(void) {
  Arena* best = &farside_main_arena;
  size_t arenas = 0;
  for (Arena* arena = best; arena != NULL; arena = arena->next, ++arenas) {
    if (arena->threads < best->threads) best = arena;
  }
  Arena* const added = best->threads > 0 && may_add_arena(arenas) ? farside_new_arena() : NULL;
  if (added == NULL) return best;
  added->next = farside_main_arena.next;
  return farside_main_arena.next = added;
}

static void close_cache(void* opened) {
  ThreadCache* const cache = opened;
  farside_thread_cache = (ThreadCache*)&closed;
  for (size_t bin = 0; bin < CACHE_BINS; ++bin) {
    while (cache->stacks[bin] != NULL) return_to_arena(pop(&cache->stacks[bin]));
  }
  take_lock(&lock);
  --cache->arena->threads;
  release_lock(&lock);
  return_to_arena(chunk_of(cache));
}

ThreadCache* farside_open_thread_cache(void) {
  take_lock(&lock);
  // The first thread keeps its cache for good, so a program with one thread needs no key.
  const bool closes = farside_main_arena.threads > 0;
  if (closes && !has_exit_key) has_exit_key = pthread_key_create(&exit_key, close_cache) == 0;
  const bool is_told_of_exit = closes && has_exit_key;
  Arena* const arena = least_used_arena();
  ++arena->threads;
  release_lock(&lock);

  take_lock(&arena->lock);
  Chunk* const chunk = farside_arena_allocate(arena, size_for(sizeof(ThreadCache)));
  release_lock(&arena->lock);
  if (chunk == NULL) return farside_thread_cache = (ThreadCache*)&closed;
  ThreadCache* const cache = block_of(chunk);
  *cache = (ThreadCache){.arena = arena};
  memset(cache->room, CACHE_DEPTH, sizeof cache->room);
  if (is_told_of_exit) pthread_setspecific(exit_key, cache);
  return farside_thread_cache = cache;
}
