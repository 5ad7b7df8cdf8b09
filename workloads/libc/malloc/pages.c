#include "../libc.h"
//
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "pages.h"

#define HIGHEST_MMAP_THRESHOLD (HEAP_SIZE / 2)

_Atomic size_t farside_mmap_threshold = 128 << 10;
_Atomic size_t farside_trim_threshold = 128 << 10;

static char* map(size_t bytes, int protection, int flags) {
  char* const begin = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  return begin != MAP_FAILED ? begin : NULL;
}

// A mapped chunk has no neighbour whose `before` it could borrow.
static size_t mapping_for(size_t offset, size_t size) {
  return round_up(offset + size + sizeof(size_t), PAGE);
}

static Chunk* mapped_chunk(char* mapping, size_t bytes, size_t offset) {
  Chunk* const chunk = chunk_at(mapping, offset);
  chunk->before = offset;
  chunk->tag = (bytes - offset) | MAPPED;
  return chunk;
}

Chunk* farside_map_chunk(size_t size, size_t alignment) {
  const size_t bytes = mapping_for(alignment - HEADER, size);
  char* const mapping = map(bytes, PROT_READ | PROT_WRITE, 0);
  if (mapping == NULL) return NULL;
  return mapped_chunk(mapping, bytes, -((uintptr_t)mapping + HEADER) % alignment);
}

Chunk* farside_remap_chunk(Chunk* chunk, size_t size) {
  const size_t offset = chunk->before;
  const size_t old_bytes = offset + size_of(chunk), bytes = mapping_for(offset, size);
  if (bytes == old_bytes) return chunk;
  char* const mapping = mremap((char*)chunk - offset, old_bytes, bytes, MREMAP_MAYMOVE);
  return mapping != MAP_FAILED ? mapped_chunk(mapping, bytes, offset) : NULL;
}

void farside_unmap_chunk(Chunk* chunk) {
  const size_t size = size_of(chunk);
  if (((uintptr_t)chunk - chunk->before) % PAGE != 0) farside_bad_block("invalid pointer");
  if (size >= threshold(&farside_mmap_threshold) && size < HIGHEST_MMAP_THRESHOLD) {
    farside_mmap_threshold = size + 1;
    farside_trim_threshold = 2 * size;
  }
  munmap((char*)chunk - chunk->before, chunk->before + size);
}

char* farside_move_break(intptr_t bytes) {
  static uintptr_t known;
  if (known == 0) known = syscall(SYS_brk, 0);
  const uintptr_t old = known;
  if (bytes != 0) known = syscall(SYS_brk, old + bytes);
  return known == old + bytes ? (char*)old : NULL;
}

// musl's refuses to move the break, but a program's own allocator may well need it to.
PUBLIC void* sbrk(intptr_t bytes) {
  char* const old = farside_move_break(bytes);
  if (old != NULL) return old;
  errno = ENOMEM;
  return (void*)-1;
}

char* farside_reserve_heap(size_t usable) {
  char* const reserved = map(2 * HEAP_SIZE, PROT_NONE, MAP_NORESERVE);
  if (reserved == NULL) return NULL;
  char* const heap = (char*)round_up((uintptr_t)reserved, HEAP_SIZE);
  if (heap != reserved) munmap(reserved, heap - reserved);
  munmap(heap + HEAP_SIZE, reserved + HEAP_SIZE - heap);
  if (farside_extend_heap(heap, usable)) return heap;
  munmap(heap, HEAP_SIZE);
  return NULL;
}

bool farside_extend_heap(char* end, size_t bytes) {
  return mprotect(end, bytes, PROT_READ | PROT_WRITE) == 0;
}
