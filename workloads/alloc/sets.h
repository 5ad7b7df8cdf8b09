// A four-way set-associative segment: a page hashes to one set, and each way is one frame.
//
// The hash is the page number modulo the sets, so a contiguous area as large as the segment fits.
#pragma once

#include <farside_alloc.h>

enum { WAYS = 4, PERMISSION_BITS = 8 };

struct Sets {
  uint64_t* tags;  // A page number above its permissions, or 0.
  uint64_t count;  // A power of two.
};

static inline struct Sets sets_new(uint64_t frames) {
  return (struct Sets){alloc_table(frames, sizeof(uint64_t)), frames / WAYS};
}

static inline uint64_t set_of(const struct Sets* sets, uint64_t page) {
  return page & (sets->count - 1);
}

// Returns the tag in the page's set that names `owner`, where 0 finds a vacant one, or else NULL.
// `slot` becomes its place in the segment, counted so that consecutive pages are neighbours.
static inline uint64_t* sets_find(const struct Sets* sets, uint64_t page, uint64_t owner,
                                  uint64_t* slot) {
  *slot = set_of(sets, page);
  uint64_t* const tags = &sets->tags[*slot * WAYS];
#pragma unroll
  for (unsigned way = 0; way < WAYS; ++way, *slot += sets->count) {
    if (tags[way] >> PERMISSION_BITS == owner) return &tags[way];
  }
  return NULL;
}

// Returns the page's permissions, or 0 if it is absent.
static inline uint64_t sets_look_up(const struct Sets* sets, uint64_t page, uint64_t* slot) {
  const uint64_t* const tag = sets_find(sets, page, page, slot);
  return tag == NULL ? 0 : (uint8_t)*tag;
}

// False if the page's set is full.
static inline bool sets_add(struct Sets* sets, uint64_t page, uint64_t permissions,
                            uint64_t* slot) {
  uint64_t* const tag = sets_find(sets, page, 0, slot);
  if (tag != NULL) *tag = page << PERMISSION_BITS | permissions;
  return tag != NULL;
}

static inline bool sets_remove(struct Sets* sets, uint64_t page) {
  uint64_t slot;
  uint64_t* const tag = sets_find(sets, page, page, &slot);
  if (tag != NULL) *tag = 0;
  return tag != NULL;
}
