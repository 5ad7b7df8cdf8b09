// The accelerator's own addresses. The simulator includes this file too. They lie outside user
// space, so every other address is a pointer of the host program and passes through the RAB.
//
//   FARSIDE_SCRATCHPAD  the library's state, then the program's data, and at the top the stacks
//   FARSIDE_REGISTERS   64-bit registers, in the order below
//   FARSIDE_TABLES      a page for each level of the page table, from level 0 up to the root
#pragma once

#define FARSIDE_SCRATCHPAD 0xffffffff80000000UL
#define FARSIDE_REGISTERS 0xffffffff90000000UL
#define FARSIDE_TABLES 0xffffffffa0000000UL

// R: a load has the effect. W: a store has it. Each hart has its own copy of what it writes.
enum farside_register {     // NOLINT(performance-enum-size): it is C.
  FARSIDE_HART,             // R: this hart's number.
  FARSIDE_WORKERS,          // R: how many harts run the function; also the handler's hart.
  FARSIDE_SCRATCHPAD_FREE,  // R: the bytes below the stacks.
  FARSIDE_RAB_MODE,         // R: FARSIDE_MODE bits, with the number of slices above them.

  FARSIDE_EVENT_SLEEP,    // R: sleeps until this hart has an event, and clears it.
  FARSIDE_EVENT_WAKE,     // W: sends an event to a hart.
  FARSIDE_EVENT_BARRIER,  // R: sleeps until every worker has come.
  FARSIDE_EVENT_MUTEX,    // R: sleeps until it holds the VMM library's lock. W: releases it.
  FARSIDE_EVENT_RETRY,    // W: wakes whoever made this miss.

  FARSIDE_DMA_TO,     // W
  FARSIDE_DMA_FROM,   // W
  FARSIDE_DMA_BYTES,  // W: queues the transfer on this hart's channel.
  FARSIDE_DMA_WAIT,   // W: sleeps until the channel has at most this many transfers left.

  // The rest lie in the RAB, and cost rab.register_latency.
  FARSIDE_RAB_MISS,      // R: takes the oldest miss, sleeping until there is one.
  FARSIDE_RAB_PROBE,     // W: a miss. R: 1 + the number of a slice that allows it, or 0.
  FARSIDE_RAB_COLDEST,   // R: the slice of data that has gone unused for longest.
  FARSIDE_RAB_BEGIN,     // W: a slice's first virtual address,
  FARSIDE_RAB_END,       // W: the first one past it,
  FARSIDE_RAB_PHYSICAL,  // W: and where it begins in memory.
  FARSIDE_RAB_COMMIT,    // W: FARSIDE_SLICE bits, with the slice's number above. R: the answer.
  FARSIDE_RAB_FORWARD,   // W: has the host serve the miss last probed, in this slice.
  FARSIDE_REGISTER_COUNT,
};

// A miss is a page's address, with the requester above the lowest bit, which says that it writes.
enum { FARSIDE_MISS_WRITES = 1 };  // NOLINT(performance-enum-size)

enum {                     // NOLINT(performance-enum-size)
  FARSIDE_MODE_WALKS = 1,  // rab.handler is accelerator.
  FARSIDE_MODE_LRU = 2,
  FARSIDE_MODE_DIRECT = 4,
  FARSIDE_MODE_SHIFT = 8,

  FARSIDE_SLICE_ENABLED = 1,
  FARSIDE_SLICE_WRITABLE = 2,
  FARSIDE_SLICE_COHERENT = 4,
  FARSIDE_SLICE_TABLE = 8,
  FARSIDE_SLICE_SHIFT = 8,

  // Slice N below this shows a table of level N, when the accelerator handles misses.
  FARSIDE_FIRST_DATA_SLICE = 3,
  FARSIDE_ROOT_SLICE = 2,
};

// The configuration filter's answer to a commit.
enum farside_filter_answer {  // NOLINT(performance-enum-size)
  FARSIDE_ACCEPTED,
  FARSIDE_REFUSED_ROOT,      // Only the host writes the root table's slice.
  FARSIDE_REFUSED_MISMATCH,  // The slice is not what the last read of a table allows.
  FARSIDE_REFUSED_DEPTH,     // The walk had ended, so this is no table.
};
