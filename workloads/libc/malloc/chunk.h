// The unit of allocation, with boundary tags. Sizes and overheads are those of glibc's allocator,
// so that a program's blocks fall on as many cache lines and pages as they would there.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../libc.h"

typedef struct Chunk {
  size_t before;  // The size of the chunk before, if that is free, or else the last of its data.
  size_t tag;     // The size, with the flags below.
  // The program's block starts here. These two are used only while the chunk is not the program's.
  struct Chunk* next;
  // In a bin, the pointer that points here. On a stack, the stack, to catch a second free.
  struct Chunk** link;
} Chunk;

#define FOLLOWS_USED 1UL  // The chunk before is in use, or on a stack, or does not exist.
#define MAPPED 2UL        // It has a mapping to itself, which starts `before` bytes earlier.
#define IN_HEAP 4UL       // It belongs to a thread's arena, and not to the main one.

#define ALIGNMENT 16UL
#define PAGE 4096UL
#define HEADER offsetof(Chunk, next)
#define SMALLEST sizeof(Chunk)
#define LARGEST_REQUEST (PTRDIFF_MAX / 2UL)

INLINE size_t round_up(size_t value, size_t step) { return (value + step - 1) & -step; }

// The size of the chunk for a block, whose end overlaps the next chunk's `before`.
INLINE size_t size_for(size_t bytes) {
  const size_t size = round_up(bytes + sizeof(size_t), ALIGNMENT);
  return size < SMALLEST ? SMALLEST : size;
}

INLINE size_t size_of(const Chunk* chunk) { return chunk->tag & -ALIGNMENT; }
INLINE void set_size(Chunk* chunk, size_t size) { chunk->tag = size | chunk->tag % ALIGNMENT; }
INLINE Chunk* chunk_at(const void* base, size_t offset) {
  return (Chunk*)((uintptr_t)base + offset);
}
INLINE Chunk* after(const Chunk* chunk) { return chunk_at(chunk, size_of(chunk)); }
INLINE Chunk* chunk_of(const void* block) { return chunk_at(block, -HEADER); }
INLINE void* block_of(Chunk* chunk) { return (void*)&chunk->next; }
INLINE size_t usable_size(const Chunk* chunk) {
  return size_of(chunk) - (chunk->tag & MAPPED ? HEADER : sizeof(size_t));
}

// Says on standard error that the program has misused a block, and aborts.
[[noreturn]] void farside_bad_block(const char* what);

// A stack holds freed chunks of one size that still count as used, and so do not coalesce.
INLINE void push(Chunk** stack, Chunk* chunk) {
  chunk->next = *stack;
  chunk->link = stack;
  *stack = chunk;
}

INLINE Chunk* pop(Chunk** stack) {
  Chunk* const chunk = *stack;
  *stack = chunk->next;
  chunk->link = NULL;
  return chunk;
}

// A program's data may look like the link by chance, so that is only the reason to search.
INLINE void check_absent(Chunk* const* stack, const Chunk* chunk) {
  if (__builtin_expect(chunk->link != stack, true)) return;
  for (const Chunk* held = *stack; held != NULL; held = held->next) {
    if (held == chunk) farside_bad_block("double free");
  }
}
