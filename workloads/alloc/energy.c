// Spends little energy. A frame that was just freed is reused first, since it is likely to be in
// the cache still, so clearing it costs no DRAM access. Fresh frames are cleared in sequential
// batches, in the low-power state, once the stock has run out and while DRAM is not busy.
//
//   batch      frames in a batch (8, at most 256)
//   bandwidth  the percentage of DRAM's bandwidth above which a batch is put off (50)
#include "frames.h"

static struct AllocMap map;
static struct Stack spare;
static struct Stock stock;
static uint64_t batch, bandwidth;

alloc_entry alloc_translate(uint64_t page) { return alloc_map_find(&map, page); }

alloc_entry alloc_fault(uint64_t page, uint64_t permissions) {
  if (spare.count == 0 && stock_count(&stock) != 0) {
    return alloc_map_add(&map, page, stock_take(&stock), permissions);
  }
  return stack_is_empty(&spare) ? 0 : alloc_map_add(&map, page, stack_pop(&spare), permissions);
}

bool alloc_background(void) {
  alloc_low_power();
  if (spare.count != 0 || stock_count(&stock) != 0 || alloc_bandwidth() > bandwidth) return false;
  while (stock_count(&stock) < batch && !stack_is_empty(&spare)) {
    stock_add(&stock, stack_pop(&spare));
  }
  return false;
}

void alloc_free(uint64_t first, uint64_t end) {
  for (uint64_t page = first; page < end; ++page) {
    const uint64_t frame = alloc_map_remove(&map, page);
    if (frame != 0) stack_push(&spare, frame);
  }
}

long alloc_ioctl(uint64_t command, uint64_t) {
  if (command != ALLOC_INSTALL) return ALLOC_UNKNOWN_COMMAND;
  batch = alloc_parameter("batch", 8);
  bandwidth = alloc_parameter("bandwidth", 50);
  if (batch > STOCK_SIZE) alloc_reject("its parameter batch must be at most 256");
  map = alloc_map_new();
  spare = stack_new(alloc_first_frame(), alloc_frames());
  return 0;
}
