// The VMM library (the RAB paper, 6.3): it walks the host's Sv39 table through slices, and maps
// what it finds. It runs on the accelerator and must never miss itself, so it has no variable or
// constant in shared memory.
#include "vmm.h"

#include <farside_accelerator.h>

enum { PAGE_SHIFT = 12, PAGE = 1 << PAGE_SHIFT, LEVEL_BITS = 9, ROOT = 2 };
enum { VALID = 1, READABLE = 2, WRITABLE = 4, EXECUTABLE = 8, USER = 16 };
// The requester in a probe that is nobody's miss.
enum { NOBODY = PAGE - 2 };

// The mutex guards this, and keeps a walk and its commit together for the filter.
struct state {
  uint64_t table[ROOT];  // By level: the number of the range that the mapped table translates.
  uint64_t mode;
  unsigned last_victim;
};
_Static_assert(sizeof(struct state) <= FARSIDE_VMM_BYTES,
               "the state must fit below the program's data");
#define STATE ((struct state*)FARSIDE_SCRATCHPAD)

static inline unsigned shift_of(int level) { return PAGE_SHIFT + LEVEL_BITS * level; }
static inline uint64_t window_of(int level) { return FARSIDE_TABLES + (uint64_t)level * PAGE; }
static inline void forget_tables(void) { STATE->table[0] = STATE->table[1] = UINT64_MAX; }

[[gnu::weak]] unsigned farside_vmm_victim(unsigned last, unsigned slices) {
  if (STATE->mode & FARSIDE_MODE_LRU) return (unsigned)farside_read(FARSIDE_RAB_COLDEST);
  return last + 1 < slices ? last + 1 : FARSIDE_FIRST_DATA_SLICE;
}

static inline unsigned next_victim(void) {
  return STATE->last_victim =
             farside_vmm_victim(STATE->last_victim, (unsigned)(STATE->mode >> FARSIDE_MODE_SHIFT));
}

static inline bool commit(uint64_t slice, uint64_t begin, uint64_t bytes, uint64_t entry,
                          uint64_t flags) {
  farside_write(FARSIDE_RAB_BEGIN, begin);
  farside_write(FARSIDE_RAB_END, begin + bytes);
  farside_write(FARSIDE_RAB_PHYSICAL, entry >> 10 << PAGE_SHIFT);
  farside_write(FARSIDE_RAB_COMMIT, slice << FARSIDE_SLICE_SHIFT | FARSIDE_SLICE_ENABLED | flags);
  return farside_read(FARSIDE_RAB_COMMIT) == FARSIDE_ACCEPTED;
}

static inline bool map_leaf(uint64_t address, bool write, int level, uint64_t entry) {
  const uint64_t needed = USER | READABLE | (write ? WRITABLE : 0), bytes = 1UL << shift_of(level);
  if ((entry & needed) != needed) return false;
  return commit(next_victim(), address & -bytes, bytes, entry,
                (entry & WRITABLE ? FARSIDE_SLICE_WRITABLE : 0) |
                    (STATE->mode & FARSIDE_MODE_DIRECT ? 0 : FARSIDE_SLICE_COHERENT));
}

static inline bool walk_from(int level, uint64_t address, bool write) {
  for (;; --level) {
    const uint64_t number = address >> shift_of(level);
    const uint64_t entry = ((volatile uint64_t*)window_of(level))[number % (1 << LEVEL_BITS)];
    if (!(entry & VALID)) return false;
    if (entry & (READABLE | WRITABLE | EXECUTABLE)) return map_leaf(address, write, level, entry);
    if (level == 0 || !commit(level - 1, window_of(level - 1), PAGE, entry,
                              FARSIDE_SLICE_TABLE | FARSIDE_SLICE_COHERENT)) {
      return false;
    }
    STATE->table[level - 1] = number;
  }
}

// Starts at the lowest table that is mapped already. A shootdown may have disabled that one, which
// then reads as zero, so a walk that fails from there is made again from the root.
static bool map_page(uint64_t address, bool write) {
  int level = 0;
  while (level < ROOT && STATE->table[level] != address >> shift_of(level + 1)) ++level;
  while (!walk_from(level, address, write)) {
    if (level == ROOT) return false;
    forget_tables();
    level = ROOT;
  }
  return true;
}

static inline bool is_mapped(uint64_t miss) {
  farside_write(FARSIDE_RAB_PROBE, miss);
  return farside_read(FARSIDE_RAB_PROBE) != 0;
}

void farside_vmm_start(void) {
  forget_tables();
  STATE->mode = farside_read(FARSIDE_RAB_MODE);
  STATE->last_victim = FARSIDE_FIRST_DATA_SLICE - 1;
}

void farside_vmm_serve(void) {
  while (true) {
    const uint64_t miss = farside_read(FARSIDE_RAB_MISS);
    farside_read(FARSIDE_EVENT_MUTEX);
    if (is_mapped(miss) || map_page(miss & -PAGE, miss & FARSIDE_MISS_WRITES)) {
      farside_write(FARSIDE_EVENT_RETRY, miss);
    } else {
      farside_write(FARSIDE_RAB_FORWARD, next_victim());
    }
    farside_write(FARSIDE_EVENT_MUTEX, 0);
  }
}

bool farside_vmm_map(const void* begin, size_t bytes, bool write) {
  bool whole = STATE->mode & FARSIDE_MODE_WALKS;
  if (!whole || bytes == 0) return whole;
  for (uint64_t page = (uintptr_t)begin & -PAGE; page < (uintptr_t)begin + bytes; page += PAGE) {
    farside_read(FARSIDE_EVENT_MUTEX);
    whole &= is_mapped(page | NOBODY | write) || map_page(page, write);
    farside_write(FARSIDE_EVENT_MUTEX, 0);
  }
  return whole;
}

void farside_vmm_unmap(const void* begin, size_t bytes) {
  if (!(STATE->mode & FARSIDE_MODE_WALKS) || bytes == 0) return;
  farside_read(FARSIDE_EVENT_MUTEX);
  for (uint64_t page = (uintptr_t)begin & -PAGE; page < (uintptr_t)begin + bytes; page += PAGE) {
    farside_write(FARSIDE_RAB_PROBE, page | NOBODY);
    for (uint64_t slice; (slice = farside_read(FARSIDE_RAB_PROBE)) != 0;)
      farside_write(FARSIDE_RAB_COMMIT, (slice - 1) << FARSIDE_SLICE_SHIFT);
  }
  farside_write(FARSIDE_EVENT_MUTEX, 0);
}
