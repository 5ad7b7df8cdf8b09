// An arena's free chunks, segregated by size: a bin for each size below LARGE, and above that eight
// for each power of two. A bitmap says which bins hold any.
//
// The chunk freed or split last stays out of the bins, since the next call most often wants it.
#pragma once

#include "chunk.h"

#define LARGE 1024UL
#define BINS 192UL
// How many chunks of a bin are tried before the next bin, which bounds the time of a call.
#define CANDIDATES 8

typedef struct {
  Chunk* latest;
  uint64_t filled[BINS / 64];
  Chunk* heads[BINS];
} Bins;

INLINE size_t bin_of(size_t size) {
  if (size < LARGE) return size / ALIGNMENT;
  size_t bin = LARGE / ALIGNMENT - 8;
  size /= LARGE / 8;
  for (; size >= 128; size /= 16) bin += 4 * 8;
  for (; size >= 16; size /= 2) bin += 8;
  return bin + size < BINS ? bin + size : BINS - 1;
}

INLINE void file_latest(Bins* bins) {
  Chunk* const chunk = bins->latest;
  if (chunk == NULL) return;
  const size_t bin = bin_of(size_of(chunk));
  chunk->link = &bins->heads[bin];
  chunk->next = *chunk->link;
  if (chunk->next != NULL) chunk->next->link = &chunk->next;
  *chunk->link = chunk;
  bins->filled[bin / 64] |= 1UL << bin % 64;
  bins->latest = NULL;
}

INLINE void add_free(Bins* bins, Chunk* chunk) {
  file_latest(bins);
  bins->latest = chunk;
}

INLINE Chunk* remove_free(Bins* bins, Chunk* chunk) {
  if (chunk == bins->latest) {
    bins->latest = NULL;
    return chunk;
  }
  *chunk->link = chunk->next;
  if (chunk->next != NULL) {
    chunk->next->link = chunk->link;
    return chunk;
  }
  const size_t bin = ((uintptr_t)chunk->link - (uintptr_t)bins->heads) / sizeof(Chunk*);
  if (bin < BINS) bins->filled[bin / 64] &= ~(1UL << bin % 64);
  return chunk;
}

// The smallest chunk of at least `size` among the first `candidates` from `chunk`, or NULL.
INLINE Chunk* best_fit(Chunk* chunk, size_t size, size_t candidates) {
  Chunk* best = NULL;
  for (; chunk != NULL && candidates > 0; chunk = chunk->next, --candidates) {
    if (size_of(chunk) == size) return chunk;
    if (size_of(chunk) > size && (best == NULL || size_of(chunk) < size_of(best))) best = chunk;
  }
  return best;
}

// Removes and returns a chunk of at least `size`, or NULL.
INLINE Chunk* take_free(Bins* bins, size_t size) {
  Chunk* const latest = bins->latest;
  // Small blocks that are asked for one after another come from one chunk, and so lie together.
  if (size < LARGE && bins->heads[size / ALIGNMENT] != NULL) {
    return remove_free(bins, bins->heads[size / ALIGNMENT]);
  }
  if (latest != NULL && (size_of(latest) == size || (size < LARGE && size_of(latest) > size))) {
    return remove_free(bins, latest);
  }
  file_latest(bins);
  const size_t bin = bin_of(size);
  Chunk* const near = best_fit(bins->heads[bin], size, bin < BINS - 1 ? CANDIDATES : SIZE_MAX);
  if (near != NULL) return remove_free(bins, near);
  uint64_t above = -2UL << bin % 64;
  for (size_t word = bin / 64; word < BINS / 64; ++word, above = -1UL) {
    const uint64_t filled = bins->filled[word] & above;
    if (filled != 0) return remove_free(bins, bins->heads[64 * word + __builtin_ctzl(filled)]);
  }
  return NULL;
}
