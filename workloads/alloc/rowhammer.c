// Leaves unused rows on both sides of every DRAM row that it uses, so that hammering one page
// cannot disturb another. It colours frames by row: a stripe is the same row of every bank, and
// each stripe in use has guard stripes around it, at the pool's two ends too.
//
// A page that finds no frame falls back to the OS and has no guards, unless `strict` is set.
//
//   guards  rows between those in use (1)
//   strict  1 stops the run in place of a fallback (0)
#include "frames.h"

static struct AllocMap map;
static struct Stack spare;
static bool strict;

alloc_entry alloc_translate(uint64_t page) { return alloc_map_find(&map, page); }

alloc_entry alloc_fault(uint64_t page, uint64_t permissions) {
  if (!stack_is_empty(&spare)) return alloc_map_add(&map, page, stack_pop(&spare), permissions);
  if (strict) alloc_reject("it has no guarded frame left; raise alloc.pool");
  return 0;
}

void alloc_free(uint64_t first, uint64_t end) {
  for (uint64_t page = first; page < end; ++page) {
    const uint64_t frame = alloc_map_remove(&map, page);
    if (frame != 0) stack_push(&spare, frame);
  }
}

long alloc_ioctl(uint64_t command, uint64_t) {
  if (command != ALLOC_INSTALL) return ALLOC_UNKNOWN_COMMAND;
  const uint64_t guards = alloc_parameter("guards", 1), first = alloc_first_frame();
  const uint64_t stripe = alloc_frames_per_row() * alloc_banks(), rows = alloc_frames() / stripe;
  if (guards >= (rows + 1) / 2) alloc_reject("no row of its pool can be guarded; raise alloc.pool");
  strict = alloc_parameter("strict", 0) != 0;
  map = alloc_map_new();
  spare = stack_new(first, alloc_frames());
  spare.fresh = spare.end;
  for (uint64_t used = (rows - guards) / (guards + 1); used > 0; --used) {
    const uint64_t begin = first + (used * (guards + 1) - 1) * stripe;
    for (uint64_t frame = begin + stripe; frame > begin;) stack_push(&spare, --frame);
  }
  return 0;
}
