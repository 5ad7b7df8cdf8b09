// Keeps a stock of frames cleared ahead of their faults, and tops it up after each one.
//
//   depth  frames in the stock (32, at most 256)
#include "frames.h"

static struct AllocMap map;
static struct Stack spare;
static struct Stock stock;
static uint64_t depth;

alloc_entry alloc_translate(uint64_t page) { return alloc_map_find(&map, page); }

alloc_entry alloc_fault(uint64_t page, uint64_t permissions) {
  if (stock_count(&stock) != 0) return alloc_map_add(&map, page, stock_take(&stock), permissions);
  return stack_is_empty(&spare) ? 0 : alloc_map_add(&map, page, stack_pop(&spare), permissions);
}

bool alloc_background(void) {
  if (stock_count(&stock) == depth || stack_is_empty(&spare)) return false;
  stock_add(&stock, stack_pop(&spare));
  return stock_count(&stock) < depth;
}

void alloc_free(uint64_t first, uint64_t end) {
  for (uint64_t page = first; page < end; ++page) {
    const uint64_t frame = alloc_map_remove(&map, page);
    if (frame != 0) stack_push(&spare, frame);
  }
}

long alloc_ioctl(uint64_t command, uint64_t) {
  if (command != ALLOC_INSTALL) return ALLOC_UNKNOWN_COMMAND;
  depth = alloc_parameter("depth", 32);
  if (depth > STOCK_SIZE) alloc_reject("its parameter depth must be at most 256");
  map = alloc_map_new();
  spare = stack_new(alloc_first_frame(), alloc_frames());
  return 0;
}
