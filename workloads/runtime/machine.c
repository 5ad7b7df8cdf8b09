#include "machine.h"

#include <stdbool.h>
#include <xbrtime.h>

struct FarsideMachine farside_machine;
static bool started;

// It runs before any other constructor, since programs may overwrite these registers.
__attribute__((constructor(101))) static void read_machine(void) {
  __asm__ volatile("movebe %0, e10" : "=r"(farside_machine.pe));
  __asm__ volatile("movebe %0, e11" : "=r"(farside_machine.pes));
  __asm__ volatile("movebe %0, e12" : "=r"(farside_machine.heap_size));
  __asm__ volatile("movebe %0, e13" : "=r"(farside_machine.heap));
  __asm__ volatile("movebe %0, e14" : "=r"(farside_machine.barrier_page));
}

int xbrtime_init(void) {
  started = true;
  return 0;
}

void xbrtime_close(void) {
  if (started) xbrtime_barrier();
  started = false;
}

int xbrtime_mype(void) { return started ? farside_machine.pe : -1; }
int xbrtime_num_pes(void) { return started ? farside_machine.pes : -1; }
