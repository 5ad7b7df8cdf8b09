// The allocator's interface. A call tries the thread's cache (threads.h), then its arena (arena.h),
// and then a mapping (pages.h). A routine that looks into a block does not get it by a public name,
// which may be the program's own.
#include "../libc.h"
//
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "threads.h"

void farside_bad_block(const char* what) {
  const struct iovec parts[] = {{"free(): ", 8}, {(char*)what, strlen(what)}, {"\n", 1}};
  writev(STDERR_FILENO, parts, 3);
  abort();
}

static void* no_memory(void) {
  errno = ENOMEM;
  return NULL;
}

static void* map_block(size_t size, size_t alignment) {
  Chunk* const chunk = farside_map_chunk(size, alignment);
  return chunk != NULL ? block_of(chunk) : no_memory();
}

// Sets `dirty_end`, if it is given, to an address from which the block holds only zeros.
INLINE void* allocate_uncached(size_t bytes, size_t alignment, char** dirty_end) {
  if ((bytes | alignment) > LARGEST_REQUEST) return no_memory();
  const size_t size = size_for(bytes);
  Arena* const arena = open_cache()->arena;
  take_lock(&arena->lock);
  const Chunk* const old_top = arena->top;
  char* const old_end = (char*)after(old_top);
  Chunk* const chunk = alignment > ALIGNMENT ? farside_arena_align(arena, size, alignment)
                                             : farside_arena_allocate(arena, size);
  release_lock(&arena->lock);
  if (chunk == NULL) return map_block(size, alignment);
  if (dirty_end != NULL) *dirty_end = chunk == old_top ? old_end : (char*)block_of(chunk) + bytes;
  return block_of(chunk);
}

OUTLINE void* allocate_slowly(size_t bytes) { return allocate_uncached(bytes, ALIGNMENT, NULL); }

// Returns NULL if the thread's cache has no block for it.
INLINE void* take_cached(size_t bytes) {
  if (bytes > LARGEST_CACHED - sizeof(size_t)) return NULL;
  ThreadCache* const cache = farside_thread_cache;
  const size_t bin = size_for(bytes) / ALIGNMENT;
  if (cache->stacks[bin] == NULL) return NULL;
  ++cache->room[bin];
  return block_of(pop(&cache->stacks[bin]));
}

INLINE void* allocate(size_t bytes) {
  void* const block = take_cached(bytes);
  return block != NULL ? block : allocate_slowly(bytes);
}

OUTLINE void release_slowly(Chunk* chunk) {
  if (chunk->tag & MAPPED) {
    farside_unmap_chunk(chunk);
    return;
  }
  if (size_of(chunk) < SMALLEST) farside_bad_block("invalid pointer");
  open_cache();  // A thread that only frees gains from a cache too.
  return_to_arena(chunk);
}

INLINE void release(void* block) {
  if (block == NULL) return;
  if ((uintptr_t)block % ALIGNMENT != 0) farside_bad_block("invalid pointer");
  Chunk* const chunk = chunk_of(block);
  const size_t bin = size_of(chunk) / ALIGNMENT;
  ThreadCache* const cache = farside_thread_cache;
  if (size_of(chunk) - SMALLEST <= LARGEST_CACHED - SMALLEST && !(chunk->tag & MAPPED)) {
    check_absent(&cache->stacks[bin], chunk);
    if (cache->room[bin] > 0) {
      --cache->room[bin];
      push(&cache->stacks[bin], chunk);
      return;
    }
  }
  release_slowly(chunk);
}

PUBLIC void* malloc(size_t bytes) { return allocate(bytes); }
PUBLIC void free(void* block) { release(block); }

// Pages that are fresh from the system are left untouched, and so take no fault until their use.
PUBLIC void* calloc(size_t count, size_t each) {
  size_t bytes;
  if (__builtin_mul_overflow(count, each, &bytes)) return no_memory();
  char* block = take_cached(bytes);
  if (block != NULL) return memset(block, 0, bytes);
  char* dirty_end = NULL;
  block = allocate_uncached(bytes, ALIGNMENT, &dirty_end);
  if (dirty_end == NULL) return block;
  return memset(block, 0, dirty_end < block + bytes ? (size_t)(dirty_end - block) : bytes);
}

// Returns NULL if the block must be copied.
INLINE Chunk* resize(Chunk* chunk, size_t size) {
  if (chunk->tag & MAPPED) return farside_remap_chunk(chunk, size);
  Arena* const arena = arena_of(chunk);
  take_lock(&arena->lock);
  const bool resized = farside_arena_resize(arena, chunk, size);
  release_lock(&arena->lock);
  return resized ? chunk : NULL;
}

OUTLINE void* reallocate(void* block, size_t bytes) {
  if (block == NULL) return allocate(bytes);
  if (bytes > LARGEST_REQUEST) return no_memory();
  void* moved = NULL;
  if (bytes > 0) {
    Chunk* const resized = resize(chunk_of(block), size_for(bytes));
    if (resized != NULL) return block_of(resized);
    const size_t held = usable_size(chunk_of(block));
    if (bytes <= held) return block;
    moved = allocate(bytes);
    if (moved == NULL) return NULL;
    memcpy(moved, block, held);
  }
  release(block);
  return moved;
}
PUBLIC_ALIAS(realloc, reallocate);

// This one is meant to reach a program's own realloc.
PUBLIC void* reallocarray(void* block, size_t count, size_t each) {
  size_t bytes;
  return __builtin_mul_overflow(count, each, &bytes) ? no_memory() : realloc(block, bytes);
}

// Like glibc's, it rounds the alignment up to a power of two.
OUTLINE void* allocate_aligned(size_t alignment, size_t bytes) {
  if (alignment <= ALIGNMENT) return allocate(bytes);
  while (alignment <= LARGEST_REQUEST && (alignment & (alignment - 1)) != 0) {
    alignment += alignment & -alignment;
  }
  return allocate_uncached(bytes, alignment, NULL);
}
PUBLIC_ALIAS(memalign, allocate_aligned);
PUBLIC_ALIAS(aligned_alloc, allocate_aligned);

PUBLIC void* valloc(size_t bytes) { return allocate_aligned(PAGE, bytes); }

PUBLIC int posix_memalign(void** result, size_t alignment, size_t bytes) {
  if (alignment < sizeof(void*) || (alignment & (alignment - 1)) != 0) return EINVAL;
  void* const block = allocate_aligned(alignment, bytes);
  if (block == NULL) return ENOMEM;
  *result = block;
  return 0;
}

PUBLIC size_t malloc_usable_size(void* block) {
  return block != NULL ? usable_size(chunk_of(block)) : 0;
}
