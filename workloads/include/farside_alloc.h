// Writing an allocation library: the handlers that it defines, and all that it may call.
// docs/allocation.md walks through one.
//
// A library is freestanding RV64IM code with a 32 KiB stack, and sees only its own memory. Pages
// and frames are numbers: addresses divided by 4096. A node has one process, so there is no pid.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A frame and its permissions, as in an Sv39 entry. Zero is none.
typedef uint64_t alloc_entry;
enum { ALLOC_READ = 2, ALLOC_WRITE = 4, ALLOC_EXECUTE = 8 };

static inline alloc_entry alloc_entry_for(uint64_t frame, uint64_t permissions) {
  return frame << 10 | permissions;
}
static inline uint64_t alloc_frame_of(alloc_entry entry) { return entry >> 10; }

// ---- The handlers

// The entry that alloc_fault gave this page, or 0. It runs on each TLB miss outside the page table.
alloc_entry alloc_translate(uint64_t page);
// Gives the page a free frame of the pool, with exactly these permissions, or leaves it to the OS
// by returning 0.
alloc_entry alloc_fault(uint64_t page, uint64_t permissions);
// Forgets the pages from `first` up to `end`. Some may have no frame.
void alloc_free(uint64_t first, uint64_t end);
// ALLOC_INSTALL comes first, once, and must return 0. The program sends any other command.
long alloc_ioctl(uint64_t command, uint64_t value);
enum { ALLOC_INSTALL = 0, ALLOC_UNKNOWN_COMMAND = -25 };  // The latter is -ENOTTY.
// Optional. It runs after each fault, free and ioctl, and again for as long as it returns true.
// A fault waits for the call in progress, so each should be short.
bool alloc_background(void);

// ---- The engine's services. Each is one instruction, and the order is that of library.cc.

// clang-format off
enum AllocService {
  ALLOC_FIRST_FRAME, ALLOC_FRAMES, ALLOC_FRAMES_PER_ROW, ALLOC_BANKS, ALLOC_COLOURS, ALLOC_NODE,
  ALLOC_REQUESTER, ALLOC_CORE, ALLOC_SOURCE, ALLOC_CYCLE, ALLOC_BANK_LOAD, ALLOC_BANDWIDTH,
  ALLOC_OCCUPANCY, ALLOC_PARAMETER, ALLOC_TABLE, ALLOC_ZERO, ALLOC_LOW_POWER, ALLOC_REJECT,
};
// clang-format on

static inline uint64_t alloc_service(enum AllocService service, uint64_t first, uint64_t second) {
  register uint64_t a0 __asm__("a0") = service;
  register uint64_t a1 __asm__("a1") = first;
  register uint64_t a2 __asm__("a2") = second;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2) : "memory");
  return a0;
}

// The pool. Its size is a power of two of at least 16 frames, and it starts in bank 0.
static inline uint64_t alloc_first_frame(void) { return alloc_service(ALLOC_FIRST_FRAME, 0, 0); }
static inline uint64_t alloc_frames(void) { return alloc_service(ALLOC_FRAMES, 0, 0); }

// DRAM and the L2, whose sizes are powers of two. Frames of one colour share the same L2 sets.
// Where a row is smaller than a frame, or there are several channels, a bank here is the group of
// banks that a frame spans. Banks are counted through all the ranks.
static inline uint64_t alloc_frames_per_row(void) {
  return alloc_service(ALLOC_FRAMES_PER_ROW, 0, 0);
}
static inline uint64_t alloc_banks(void) { return alloc_service(ALLOC_BANKS, 0, 0); }
static inline uint64_t alloc_colours(void) { return alloc_service(ALLOC_COLOURS, 0, 0); }
static inline uint64_t alloc_colour_of(uint64_t frame) { return frame & (alloc_colours() - 1); }
static inline uint64_t alloc_bank_of(uint64_t frame) {
  return frame / alloc_frames_per_row() & (alloc_banks() - 1);
}
// Within its bank. Rows whose numbers differ by one are neighbours.
static inline uint64_t alloc_row_of(uint64_t frame) {
  return frame / (alloc_frames_per_row() * alloc_banks());
}

// Who touched the page. For a remote request, the source and the core are the sender's.
enum AllocRequester { ALLOC_BY_CORE, ALLOC_BY_NIC, ALLOC_BY_KERNEL, ALLOC_BY_DEVICE };
static inline enum AllocRequester alloc_requester(void) {
  return (enum AllocRequester)alloc_service(ALLOC_REQUESTER, 0, 0);
}
static inline uint64_t alloc_core(void) { return alloc_service(ALLOC_CORE, 0, 0); }
static inline uint64_t alloc_source(void) { return alloc_service(ALLOC_SOURCE, 0, 0); }
static inline uint64_t alloc_node(void) { return alloc_service(ALLOC_NODE, 0, 0); }
// When the call was made.
static inline uint64_t alloc_cycle(void) { return alloc_service(ALLOC_CYCLE, 0, 0); }

// Live counters. They all start when one is first read, so read one in ALLOC_INSTALL.
// The bank's DRAM accesses, halved every 32768 cycles.
static inline uint64_t alloc_bank_load(uint64_t bank) {
  return alloc_service(ALLOC_BANK_LOAD, bank, 0);
}
// The percentage of DRAM's bandwidth in use, over the same time.
static inline uint64_t alloc_bandwidth(void) { return alloc_service(ALLOC_BANDWIDTH, 0, 0); }
// The percentage of a colour's L2 lines that are filled.
static inline uint64_t alloc_occupancy(uint64_t colour) {
  return alloc_service(ALLOC_OCCUPANCY, colour, 0);
}

// A value from alloc.parameters. Read them all in ALLOC_INSTALL.
static inline uint64_t alloc_parameter(const char* name, uint64_t fallback) {
  return alloc_service(ALLOC_PARAMETER, (uintptr_t)name, fallback);
}
// Zeroed memory that is never freed: in all, 1 MiB and 64 bytes for each frame, less the image.
static inline void* alloc_table(size_t count, size_t size) {
  return (void*)alloc_service(ALLOC_TABLE, count * size, 0);
}
// Has a free frame cleared in the background, so that its fault need not wait for that.
static inline void alloc_zero(uint64_t frame) { alloc_service(ALLOC_ZERO, frame, 0); }
// Runs the rest of this call at half the clock and a lower voltage.
static inline void alloc_low_power(void) { alloc_service(ALLOC_LOW_POWER, 0, 0); }
// Ends the run as failed, with this reason.
_Noreturn static inline void alloc_reject(const char* reason) {
  alloc_service(ALLOC_REJECT, (uintptr_t)reason, 0);
  __builtin_unreachable();
}

// ---- A table from pages to entries, for a policy that may put any page in any frame

struct AllocMapping {
  uint32_t page;
  uint32_t next;  // In its chain. Frames are counted from 1 here, and 0 ends a chain.
  alloc_entry entry;
};

struct AllocMap {
  uint32_t* chains;
  struct AllocMapping* mappings;  // One for each frame.
  uint64_t mask, before_pool;
};

static inline struct AllocMap alloc_map_new(void) {
  const uint64_t frames = alloc_frames();
  return (struct AllocMap){alloc_table(frames, sizeof(uint32_t)),
                           alloc_table(frames + 1, sizeof(struct AllocMapping)), frames - 1,
                           alloc_first_frame() - 1};
}

static inline uint32_t* alloc_map_link(const struct AllocMap* map, uint64_t page) {
  uint32_t* link = &map->chains[page & map->mask];
  while (*link != 0 && map->mappings[*link].page != page) link = &map->mappings[*link].next;
  return link;
}

static inline alloc_entry alloc_map_find(const struct AllocMap* map, uint64_t page) {
  const uint32_t slot = *alloc_map_link(map, page);
  return slot == 0 ? 0 : map->mappings[slot].entry;
}

// Returns the new entry.
static inline alloc_entry alloc_map_add(struct AllocMap* map, uint64_t page, uint64_t frame,
                                        uint64_t permissions) {
  uint32_t* const chain = &map->chains[page & map->mask];
  const uint32_t slot = frame - map->before_pool;
  const alloc_entry entry = alloc_entry_for(frame, permissions);
  map->mappings[slot] = (struct AllocMapping){page, *chain, entry};
  *chain = slot;
  return entry;
}

// Returns the page's frame, or 0 if it had none.
static inline uint64_t alloc_map_remove(struct AllocMap* map, uint64_t page) {
  uint32_t* const link = alloc_map_link(map, page);
  const uint32_t slot = *link;
  if (slot == 0) return 0;
  *link = map->mappings[slot].next;
  map->mappings[slot].entry = 0;
  return map->before_pool + slot;
}

// Whether a frame of the pool is in the table.
static inline bool alloc_map_has_frame(const struct AllocMap* map, uint64_t frame) {
  return map->mappings[frame - map->before_pool].entry != 0;
}
