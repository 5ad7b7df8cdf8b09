// A bounded worst case. The first fault in an aligned span of 16 pages reserves a linear region of
// as many frames from a ring. After that no page of the span can fall back, and a frame is the
// region's base plus an offset. No path has a loop whose length depends on what went before.
//
// A program can admit a span ahead of its first fault: ioctl 1 takes any address in it, and returns
// 0 or -ENOMEM.
#include <farside_alloc.h>

enum { SPAN = 16, PROBES = 8, ADMIT = 1, NO_MEMORY = -12 };

struct Region {
  uint32_t key;  // The span's number plus one, or 0.
  uint32_t base;
  uint64_t permissions;  // Four bits for each page; 0 until it is touched.
};

static struct {
  struct Region* regions;  // Eight for each that the pool can hold, so that probes rarely collide.
  uint32_t* ring;
  uint64_t head, tail, mask;
  unsigned shift;
} pool;

// Looks for `key` where the page's span may be.
static inline struct Region* probe(uint64_t page, uint64_t key) {
  struct Region* const first = &pool.regions[page / SPAN * 0x9e3779b97f4a7c15 >> pool.shift];
#pragma unroll
  for (unsigned i = 0; i < PROBES; ++i) {
    if (first[i].key == key) return &first[i];
  }
  return NULL;
}

static inline struct Region* find(uint64_t page) { return probe(page, page / SPAN + 1); }

static inline struct Region* admit(uint64_t page) {
  struct Region* region = find(page);
  if (region != NULL || pool.head == pool.tail) return region;
  region = probe(page, 0);
  if (region != NULL)
    *region = (struct Region){page / SPAN + 1, pool.ring[pool.head++ & pool.mask], 0};
  return region;
}

alloc_entry alloc_translate(uint64_t page) {
  const struct Region* const region = find(page);
  const uint64_t permissions = region == NULL ? 0 : region->permissions >> 4 * (page % SPAN) & 15;
  return permissions == 0 ? 0 : alloc_entry_for(region->base + page % SPAN, permissions);
}

alloc_entry alloc_fault(uint64_t page, uint64_t permissions) {
  struct Region* const region = admit(page);
  if (region == NULL) return 0;
  region->permissions |= permissions << 4 * (page % SPAN);
  return alloc_entry_for(region->base + page % SPAN, permissions);
}

void alloc_free(uint64_t first, uint64_t end) {
  for (uint64_t page = first; page < end; ++page) {
    struct Region* const region = find(page);
    if (region == NULL || region->permissions == 0) continue;
    region->permissions &= ~(UINT64_C(15) << 4 * (page % SPAN));
    if (region->permissions != 0) continue;
    region->key = 0;
    pool.ring[pool.tail++ & pool.mask] = region->base;
  }
}

long alloc_ioctl(uint64_t command, uint64_t value) {
  if (command == ADMIT) return value >> 38 == 0 && admit(value / 4096) != NULL ? 0 : NO_MEMORY;
  if (command != ALLOC_INSTALL) return ALLOC_UNKNOWN_COMMAND;
  const uint64_t count = alloc_frames() / SPAN, first = alloc_first_frame();
  pool.regions = alloc_table(8 * count + PROBES, sizeof(struct Region));
  pool.ring = alloc_table(count, sizeof(uint32_t));
  pool.mask = count - 1;
  pool.shift = 64 - __builtin_ctzl(8 * count);
  for (; pool.tail < count; ++pool.tail) pool.ring[pool.tail] = first + pool.tail * SPAN;
  return 0;
}
