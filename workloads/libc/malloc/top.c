#include "../libc.h"
//
#include <sys/mman.h>

#include "top.h"

// Returns where the top should start in a heap whose first `used` bytes are taken.
static Chunk* start_heap(Arena* arena, char* heap, size_t used, size_t bytes) {
  *(Arena**)heap = arena;
  arena->usable_end = heap + bytes;
  return chunk_at(heap, round_up(used, ALIGNMENT));
}

Arena* farside_new_arena(void) {
  const size_t used = ALIGNMENT + sizeof(Arena), bytes = round_up(used + TOP_PAD, PAGE);
  char* const heap = farside_reserve_heap(bytes);
  if (heap == NULL) return NULL;
  Arena* const arena = (Arena*)(heap + ALIGNMENT);
  arena->flags = FOLLOWS_USED | IN_HEAP;
  Chunk* const top = start_heap(arena, heap, used, bytes);
  set_top(arena, top, arena->usable_end - (char*)top);
  return arena;
}

// Starts a new top. The old one ends in two headers that look used for ever, so that nothing
// coalesces past it. Returns the chunk that is left before them, if there is room for one.
static Chunk* move_top(Arena* arena, Chunk* top, const char* end) {
  Chunk* const old = arena->top;
  const size_t size = size_of(old);
  set_top(arena, top, end - (char*)top);
  if (size == 0) return NULL;
  chunk_at(old, size - HEADER)->tag = arena->flags;
  if (size < 2 * HEADER + SMALLEST) {
    set_size(old, size - HEADER);
    return NULL;
  }
  set_size(old, size - 2 * HEADER);
  after(old)->tag = HEADER | arena->flags;
  return old;
}

static bool grow_main(Arena* arena, size_t size, Chunk** abandoned) {
  const uintptr_t old_break = (uintptr_t)farside_move_break(0);
  // The break is elsewhere at first, and if the program has moved it.
  const bool adjoins = old_break == (uintptr_t)after(arena->top);
  Chunk* const top = adjoins ? arena->top : (Chunk*)round_up(old_break, ALIGNMENT);
  char* const end = (char*)round_up((uintptr_t)top + size + TOP_PAD, PAGE);
  if (farside_move_break((intptr_t)((uintptr_t)end - old_break)) == NULL) return false;
  if (adjoins) {
    set_size(top, end - (char*)top);
  } else {
    *abandoned = move_top(arena, top, end);
  }
  return true;
}

static bool grow_heap(Arena* arena, size_t size, Chunk** abandoned) {
  char* const top = (char*)arena->top;
  char* const end = (char*)round_up((uintptr_t)top + size + TOP_PAD, PAGE);
  if ((uintptr_t)end <= round_up((uintptr_t)top, HEAP_SIZE)) {
    if (end > arena->usable_end) {
      if (!farside_extend_heap(arena->usable_end, end - arena->usable_end)) return false;
      arena->usable_end = end;
    }
    set_size(arena->top, end - top);
    return true;
  }
  const size_t bytes = round_up(ALIGNMENT + size + TOP_PAD, PAGE);
  char* const heap = farside_reserve_heap(bytes);
  if (heap == NULL) return false;
  *abandoned = move_top(arena, start_heap(arena, heap, ALIGNMENT, bytes), heap + bytes);
  return true;
}

bool farside_grow_top(Arena* arena, size_t size, Chunk** abandoned) {
  return (arena->flags & IN_HEAP ? grow_heap : grow_main)(arena, size, abandoned);
}

void farside_trim_top(Arena* arena) {
  char* const end = (char*)after(arena->top);
  char* const kept = (char*)round_up((uintptr_t)arena->top + SMALLEST + TOP_PAD, PAGE);
  if (kept >= end) return;
  const bool freed = arena->flags & IN_HEAP
                         ? madvise(kept, end - kept, MADV_DONTNEED) == 0
                         : farside_move_break(0) == end && farside_move_break(kept - end) != NULL;
  if (freed) set_size(arena->top, kept - (char*)arena->top);
}
