// Running a function on the node's accelerator (node.accelerator=on). The function is ordinary C
// in the same program, and may follow any of its pointers. It cannot make system calls or use
// thread-local variables, and has 4 KiB of stack.
#pragma once

#include <farside.h>
#include <farside_rab.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- On the host.

// How many harts run an offloaded function; 0 if the node has no accelerator.
unsigned farside_offload_workers(void);
// Has every worker call function(argument). Each returns 0, -ENODEV or -EBUSY.
int farside_offload(void (*function)(void*), void* argument);
int farside_offload_start(void (*function)(void*), void* argument);
int farside_offload_wait(void);

// ---- On the accelerator.

static inline uint64_t farside_read(enum farside_register which) {
  __asm__ volatile("" : : : "memory");  // A register may put the hart to sleep while others store.
  const uint64_t value = ((volatile uint64_t*)FARSIDE_REGISTERS)[which];
  __asm__ volatile("" : : : "memory");
  return value;
}
static inline void farside_write(enum farside_register which, uint64_t value) {
  __asm__ volatile("" : : : "memory");
  ((volatile uint64_t*)FARSIDE_REGISTERS)[which] = value;
  __asm__ volatile("" : : : "memory");
}

static inline unsigned farside_worker(void) { return (unsigned)farside_read(FARSIDE_HART); }
static inline unsigned farside_workers(void) { return (unsigned)farside_read(FARSIDE_WORKERS); }
static inline void farside_barrier(void) { farside_read(FARSIDE_EVENT_BARRIER); }
// A wake-up that comes first is kept for the next sleep.
static inline void farside_sleep(void) { farside_read(FARSIDE_EVENT_SLEEP); }
static inline void farside_wake(unsigned worker) { farside_write(FARSIDE_EVENT_WAKE, worker); }

// The program's part of the scratchpad, which all workers share.
enum { FARSIDE_VMM_BYTES = 256 };
static inline void* farside_scratchpad(void) {
  return (void*)(FARSIDE_SCRATCHPAD + FARSIDE_VMM_BYTES);
}
static inline size_t farside_scratchpad_size(void) {
  return farside_read(FARSIDE_SCRATCHPAD_FREE) - FARSIDE_VMM_BYTES;
}

// Queues a copy between the scratchpad and shared memory on this worker's channel.
static inline void farside_dma_start(void* to, const void* from, size_t bytes) {
  farside_write(FARSIDE_DMA_TO, (uintptr_t)to);
  farside_write(FARSIDE_DMA_FROM, (uintptr_t)from);
  farside_write(FARSIDE_DMA_BYTES, bytes);
}
// Sleeps until at most `left` of this worker's copies are unfinished. They finish in order.
static inline void farside_dma_wait(unsigned left) { farside_write(FARSIDE_DMA_WAIT, left); }
static inline void farside_dma(void* to, const void* from, size_t bytes) {
  farside_dma_start(to, from, bytes);
  farside_dma_wait(0);
}

// Maps a range ahead of its use, and says whether the page table had all of it. Unmapping frees
// the slices of a range. Both need rab.handler=accelerator, or do nothing.
bool farside_vmm_map(const void* begin, size_t bytes, bool write);
void farside_vmm_unmap(const void* begin, size_t bytes);

// The slice to replace, from FARSIDE_FIRST_DATA_SLICE up to `slices` - 1; `last` is the previous
// answer. Define it to replace rab.replacement. It must not touch shared memory.
unsigned farside_vmm_victim(unsigned last, unsigned slices);

#ifdef __cplusplus
}
#endif
