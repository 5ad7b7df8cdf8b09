// A free list for each DRAM bank. Each requester, a local core or a remote node, walks the banks
// from a start of its own, so that pages in use together open rows in different banks. A page that
// follows its predecessor stays in that row, and a bank that is much busier than the next is
// passed.
#include "frames.h"

enum { REQUESTERS = 64, BUSY_MARGIN = 128 };

struct Cursor {
  uint32_t bank, next_page;
};

static struct AllocMap map;
static struct Banks banks;
static struct Stack* spare;  // Of indices in each bank.
static struct Cursor cursors[REQUESTERS];

static bool row_has_room(const struct Stack* bank) {
  return bank->count == 0 && (bank->fresh & banks.row_mask) != 0;
}

// Returns banks.count if every bank is full.
static uint64_t bank_after(uint64_t last) {
  uint64_t chosen = banks.count, load = 0;
  for (uint64_t step = 1; step <= banks.count; ++step) {
    const uint64_t bank = (last + step) & (banks.count - 1);
    if (stack_is_empty(&spare[bank])) continue;
    const uint64_t its_load = alloc_bank_load(bank);
    if (chosen != banks.count && load <= 2 * its_load + BUSY_MARGIN) break;
    chosen = bank;
    load = its_load;
  }
  return chosen;
}

alloc_entry alloc_translate(uint64_t page) { return alloc_map_find(&map, page); }

alloc_entry alloc_fault(uint64_t page, uint64_t permissions) {
  const uint64_t remote = alloc_requester() == ALLOC_BY_NIC ? alloc_source() + 1 : 0;
  struct Cursor* const cursor = &cursors[(alloc_core() - remote) % REQUESTERS];
  uint64_t bank = cursor->bank;
  if (page != cursor->next_page || !row_has_room(&spare[bank])) bank = bank_after(bank);
  if (bank == banks.count) return 0;
  *cursor = (struct Cursor){bank, page + 1};
  const uint64_t frame = frame_in_bank(&banks, bank, stack_pop(&spare[bank]));
  return alloc_map_add(&map, page, frame, permissions);
}

void alloc_free(uint64_t first, uint64_t end) {
  for (uint64_t page = first; page < end; ++page) {
    const uint64_t frame = alloc_map_remove(&map, page);
    if (frame != 0) stack_push(&spare[bank_of(&banks, frame)], index_in_bank(&banks, frame));
  }
}

long alloc_ioctl(uint64_t command, uint64_t) {
  if (command != ALLOC_INSTALL) return ALLOC_UNKNOWN_COMMAND;
  map = alloc_map_new();
  banks = banks_new();
  spare = alloc_table(banks.count, sizeof *spare);
  for (uint64_t bank = 0; bank < banks.count; ++bank) spare[bank] = stack_new(0, banks.frames_each);
  for (uint64_t i = 0; i < REQUESTERS; ++i) cursors[i].bank = 7 * i & (banks.count - 1);
  alloc_bandwidth();  // Starts the counters.
  return 0;
}
