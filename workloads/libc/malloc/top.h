// Growing and shrinking an arena at its top. The caller holds the arena's lock.
#pragma once

#include "arena.h"

INLINE void set_top(Arena* arena, Chunk* chunk, size_t size) {
  chunk->tag = size | arena->flags;
  arena->top = chunk;
}

// An arena for a thread, or NULL if there is no memory for one.
Arena* farside_new_arena(void);

// Makes the top at least `size`, and says whether it could. What it adds is zeroed. If the top must
// move, `abandoned` may be set to a used chunk in the old one's place, which the caller frees.
bool farside_grow_top(Arena* arena, size_t size, Chunk** abandoned);

// Gives the top's pages back, all but TOP_PAD.
void farside_trim_top(Arena* arena);
