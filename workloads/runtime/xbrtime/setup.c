#include <xbrtime.h>

#include "../collectives/group.h"
#include "../heap.h"
#include "../remote.h"

static bool started;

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

void* xbrtime_malloc(size_t bytes) { return farside_allocate(bytes, 1); }

void* xbrtime_align(size_t alignment, size_t bytes) {
  return alignment == 0 || (alignment & (alignment - 1)) != 0 ? NULL
                                                              : farside_allocate(bytes, alignment);
}

void xbrtime_free(void* object) {
  farside_quiet();  // No operation may still need the object's namespaces.
  farside_release(object);
}

int xbrtime_addr_accessible(const void* address, int pe) {
  return is_pe(pe) && is_symmetric(address);
}

void xbrtime_barrier(void) { farside_barrier(&farside_world); }
void xbrtime_barrier_all(void) { xbrtime_barrier(); }
void xbrtime_quiet(void) { farside_quiet(); }
void xbrtime_fence(void) { farside_fence(); }

uint32_t xbrtime_decode_pe(int pe) { return NODE_SPACE + pe; }

uint64_t __xbrtime_ltor(uint64_t address, int pe) {
  (void)pe;
  return address;
}
