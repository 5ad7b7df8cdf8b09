#include "../libc.h"
//
#include "arena.h"
#include "top.h"

// A free that leaves this much together is the time to coalesce everything and to shrink.
#define WORTH_TRIMMING (64UL << 10)

// An arena that has no memory yet has a top with no room.
Arena farside_main_arena = {.flags = FOLLOWS_USED, .top = &(Chunk){}};

INLINE bool is_free(const Arena* arena, const Chunk* chunk) {
  return chunk != arena->top && !(after(chunk)->tag & FOLLOWS_USED);
}

// Frees the `size` bytes from `chunk`, which lie between two used chunks.
INLINE void add_gap(Arena* arena, Chunk* chunk, size_t size) {
  chunk->tag = size | arena->flags;
  after(chunk)->before = size;
  after(chunk)->tag &= ~FOLLOWS_USED;
  add_free(&arena->bins, chunk);
}

// Frees a used chunk, and returns the size of the free space that it becomes part of.
static size_t coalesce(Arena* arena, Chunk* chunk) {
  Chunk* const next = after(chunk);
  size_t size = size_of(chunk);
  next->tag &= ~FOLLOWS_USED;  // Even if this header is swallowed, it then catches a second free.
  if (!(chunk->tag & FOLLOWS_USED)) {
    size += chunk->before;
    chunk = remove_free(&arena->bins, chunk_at(chunk, -chunk->before));
  }
  if (next == arena->top) {
    size += size_of(next);
    set_top(arena, chunk, size);
    return size;
  }
  if (is_free(arena, next)) size += size_of(remove_free(&arena->bins, next));
  add_gap(arena, chunk, size);
  return size;
}

OUTLINE void coalesce_quick(Arena* arena) {
  for (size_t bin = 0; bin <= QUICK / ALIGNMENT; ++bin) {
    while (arena->quick[bin] != NULL) coalesce(arena, pop(&arena->quick[bin]));
  }
  arena->has_quick = false;
}

// Makes a used chunk of `size` from the `room` bytes at `chunk`, which a used chunk follows.
INLINE Chunk* carve(Arena* arena, Chunk* chunk, size_t room, size_t size) {
  if (room - size < SMALLEST) {
    set_size(chunk, room);
    after(chunk)->tag |= FOLLOWS_USED;
  } else {
    set_size(chunk, size);
    add_gap(arena, after(chunk), room - size);
  }
  return chunk;
}

// The same from bytes that end with the top.
INLINE Chunk* carve_top(Arena* arena, Chunk* chunk, size_t room, size_t size) {
  set_size(chunk, size);
  set_top(arena, after(chunk), room - size);
  return chunk;
}

// Returns NULL if the arena would have to grow.
INLINE Chunk* allocate_within(Arena* arena, size_t size) {
  if (size <= QUICK && arena->quick[size / ALIGNMENT] != NULL) {
    return pop(&arena->quick[size / ALIGNMENT]);
  }
  if (size >= LARGE && arena->has_quick) coalesce_quick(arena);
  for (;; coalesce_quick(arena)) {
    Chunk* const chunk = take_free(&arena->bins, size);
    if (chunk != NULL) return carve(arena, chunk, size_of(chunk), size);
    const size_t room = size_of(arena->top);
    if (room >= size + SMALLEST) return carve_top(arena, arena->top, room, size);
    if (!arena->has_quick) return NULL;
  }
}

// Returns NULL if the chunk should have a mapping to itself.
OUTLINE Chunk* allocate_by_growing(Arena* arena, size_t size) {
  Chunk* abandoned = NULL;
  if (size >= threshold(&farside_mmap_threshold)) return NULL;
  if (!farside_grow_top(arena, size + SMALLEST, &abandoned)) return NULL;
  if (abandoned != NULL) coalesce(arena, abandoned);
  return carve_top(arena, arena->top, size_of(arena->top), size);
}

Chunk* farside_arena_allocate(Arena* arena, size_t size) {
  Chunk* const chunk = allocate_within(arena, size);
  return chunk != NULL ? chunk : allocate_by_growing(arena, size);
}

// Cuts a used chunk in two at `size`, and returns the second.
INLINE Chunk* split(const Arena* arena, Chunk* chunk, size_t size) {
  Chunk* const rest = chunk_at(chunk, size);
  rest->tag = (size_of(chunk) - size) | arena->flags;
  set_size(chunk, size);
  return rest;
}

static void shrink(Arena* arena, Chunk* chunk, size_t size) {
  if (size_of(chunk) - size >= SMALLEST) coalesce(arena, split(arena, chunk, size));
}

Chunk* farside_arena_align(Arena* arena, size_t size, size_t alignment) {
  Chunk* chunk = farside_arena_allocate(arena, size + alignment + SMALLEST);
  if (chunk == NULL) return NULL;
  const size_t lead = -(uintptr_t)block_of(chunk) & (alignment - 1);
  if (lead != 0) {
    Chunk* const unwanted = chunk;
    chunk = split(arena, chunk, lead < SMALLEST ? lead + alignment : lead);
    coalesce(arena, unwanted);
  }
  shrink(arena, chunk, size);
  return chunk;
}

void farside_arena_free(Arena* arena, Chunk* chunk) {
  const size_t size = size_of(chunk);
  if (chunk == arena->top || is_free(arena, chunk)) farside_bad_block("double free");
  if (size <= QUICK) {
    check_absent(&arena->quick[size / ALIGNMENT], chunk);
    push(&arena->quick[size / ALIGNMENT], chunk);
    arena->has_quick = true;
  } else if (coalesce(arena, chunk) >= WORTH_TRIMMING) {
    if (arena->has_quick) coalesce_quick(arena);
    if (size_of(arena->top) >= threshold(&farside_trim_threshold)) farside_trim_top(arena);
  }
}

bool farside_arena_resize(Arena* arena, Chunk* chunk, size_t size) {
  Chunk* const next = after(chunk);
  const size_t room = size_of(chunk) + size_of(next);
  if (size <= size_of(chunk)) {
    shrink(arena, chunk, size);
  } else if (next == arena->top && room >= size + SMALLEST) {
    carve_top(arena, chunk, room, size);
  } else if (room >= size && is_free(arena, next)) {
    remove_free(&arena->bins, next);
    carve(arena, chunk, room, size);
  } else {
    return false;
  }
  return true;
}
