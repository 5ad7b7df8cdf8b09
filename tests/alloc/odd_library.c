// A simple library that misbehaves as its parameter `fault` says, or takes `spin` more turns of a
// loop in each fault, or leaves the faults of node `refuse_source` to the OS.
// Its ioctl 9 reports what the services told it.
#include <farside_alloc.h>

enum { NONE, LIVE, FOREIGN, WILD_STORE, ILLEGAL, ENDLESS, FORGETS, PERMISSIONS, RECURSES, INSTALL };

static struct AllocMap map;
static uint64_t used, fault, spin, source;

alloc_entry alloc_translate(uint64_t page) {
  return fault == FORGETS ? 0 : alloc_map_find(&map, page);
}

// NOLINTNEXTLINE(misc-no-recursion)
static uint64_t recurse(uint64_t depth) {
  volatile uint64_t kept = depth;
  return depth == UINT64_MAX ? 0 : recurse(depth + 1) ^ kept;
}

alloc_entry alloc_fault(uint64_t page, uint64_t permissions) {
  uint64_t turns = spin + 1;
  __asm__ volatile("1: addi %0, %0, -1; bnez %0, 1b" : "+r"(turns));
  if (source != 0 && alloc_requester() == ALLOC_BY_NIC && alloc_source() == source - 1) return 0;
  if (used == 20) {
    if (fault == LIVE) return alloc_entry_for(alloc_first_frame(), permissions);
    if (fault == FOREIGN) return alloc_entry_for(alloc_first_frame() + alloc_frames(), permissions);
    if (fault == WILD_STORE) *(volatile int*)(alloc_first_frame() * 4096) = 1;
    if (fault == ILLEGAL) __builtin_trap();
    if (fault == PERMISSIONS) permissions |= ALLOC_EXECUTE;
    if (fault == RECURSES) return recurse(0);
    while (*(volatile uint64_t*)&fault == ENDLESS) continue;
  }
  return alloc_map_add(&map, page, alloc_first_frame() + used++, permissions);
}

void alloc_free(uint64_t first, uint64_t end) {
  for (uint64_t page = first; page < end; ++page) alloc_map_remove(&map, page);
}

long alloc_ioctl(uint64_t command, uint64_t question) {
  if (command == ALLOC_INSTALL) {
    map = alloc_map_new();
    fault = alloc_parameter("fault", NONE);
    source = alloc_parameter("refuse_source", UINT64_MAX) + 1;
    spin = alloc_parameter("spin", 0);
    alloc_bandwidth();
    return fault == INSTALL ? -1 : 0;
  }
  uint64_t load = 0, occupancy = 0;
  for (uint64_t bank = 0; bank < alloc_banks(); ++bank) load += alloc_bank_load(bank);
  for (uint64_t colour = 0; colour < alloc_colours(); ++colour)
    occupancy += alloc_occupancy(colour);
  const uint64_t answers[] = {
      alloc_frames(),    alloc_banks(), alloc_frames_per_row(), alloc_colours(),
      alloc_requester(), load,          alloc_bandwidth(),      occupancy / alloc_colours()};
  return (long)answers[question];
}
