// Steers each page to the DRAM bank that the live counters show to be the least busy. Within it,
// several hashes of the page give candidate frames, and the one whose L2 sets are emptiest wins.
//
//   hashes  candidates in a bank (4)
#include "frames.h"

// What a page is expected to add to its bank's load: the counters show it only afterwards.
enum { EXPECTED_LOAD = 64 };

static struct AllocMap map;
static struct Banks banks;
static uint64_t hashes;
static uint32_t* used;        // Frames, in each bank.
static uint32_t* last_fault;  // Of each bank: the number of the last fault that it served.
static uint32_t faults;

static uint64_t quietest_bank(void) {
  uint64_t best = banks.count, least = UINT64_MAX;
  for (uint64_t bank = 0; bank < banks.count; ++bank) {
    const uint32_t age = faults - last_fault[bank];
    const uint64_t load = alloc_bank_load(bank) + (age < banks.count ? EXPECTED_LOAD : 0);
    if (load >= least || used[bank] == banks.frames_each) continue;
    best = bank;
    least = load;
  }
  return best;
}

// The bank has a free frame, so the search goes on past the hashes until it finds one.
static uint64_t emptiest_frame(uint64_t bank, uint64_t page) {
  const uint64_t hash = page * 0x9e3779b97f4a7c15;
  uint64_t index = hash >> 32, best = 0, least = UINT64_MAX;
  for (uint64_t tried = 0; tried < hashes || best == 0; ++tried, index += hash >> 8 | 1) {
    const uint64_t frame = frame_in_bank(&banks, bank, index & (banks.frames_each - 1));
    if (alloc_map_has_frame(&map, frame)) continue;
    const uint64_t occupancy = alloc_occupancy(alloc_colour_of(frame));
    if (occupancy >= least) continue;
    best = frame;
    least = occupancy;
  }
  return best;
}

alloc_entry alloc_translate(uint64_t page) { return alloc_map_find(&map, page); }

alloc_entry alloc_fault(uint64_t page, uint64_t permissions) {
  const uint64_t bank = quietest_bank();
  if (bank == banks.count) return 0;
  ++used[bank];
  last_fault[bank] = ++faults;
  return alloc_map_add(&map, page, emptiest_frame(bank, page), permissions);
}

void alloc_free(uint64_t first, uint64_t end) {
  for (uint64_t page = first; page < end; ++page) {
    const uint64_t frame = alloc_map_remove(&map, page);
    if (frame != 0) --used[bank_of(&banks, frame)];
  }
}

long alloc_ioctl(uint64_t command, uint64_t) {
  if (command != ALLOC_INSTALL) return ALLOC_UNKNOWN_COMMAND;
  hashes = alloc_parameter("hashes", 4);
  map = alloc_map_new();
  banks = banks_new();
  used = alloc_table(banks.count, sizeof *used);
  last_fault = alloc_table(banks.count, sizeof *last_fault);
  faults = banks.count;
  alloc_bandwidth();  // Starts the counters.
  return 0;
}
