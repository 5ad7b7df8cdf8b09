// The shortest path: one hash into a four-way segment, with the OS behind it for a full set.
#include "sets.h"

static struct {
  struct Sets sets;
  uint64_t first_frame;
} pool;

alloc_entry alloc_translate(uint64_t page) {
  uint64_t slot;
  const uint64_t permissions = sets_look_up(&pool.sets, page, &slot);
  return permissions == 0 ? 0 : alloc_entry_for(pool.first_frame + slot, permissions);
}

alloc_entry alloc_fault(uint64_t page, uint64_t permissions) {
  uint64_t slot;
  if (!sets_add(&pool.sets, page, permissions, &slot)) return 0;
  return alloc_entry_for(pool.first_frame + slot, permissions);
}

void alloc_free(uint64_t first, uint64_t end) {
  for (uint64_t page = first; page < end; ++page) sets_remove(&pool.sets, page);
}

long alloc_ioctl(uint64_t command, uint64_t) {
  if (command != ALLOC_INSTALL) return ALLOC_UNKNOWN_COMMAND;
  pool.sets = sets_new(alloc_frames());
  pool.first_frame = alloc_first_frame();
  return 0;
}
