// How a program starts, and the runtime's private memory.
#include "machine.h"

#include <farside.h>
#include <stdlib.h>

#include "collectives/group.h"
#include "exit.h"
#include "remote.h"

struct Machine farside_machine;
struct Group farside_world;

// It runs before any other constructor, since programs may overwrite e10 to e14.
__attribute__((constructor(101))) static void start_runtime(void) {
  struct Machine* machine = &farside_machine;
  __asm__ volatile("movebe %0, e10" : "=r"(machine->pe));
  __asm__ volatile("movebe %0, e11" : "=r"(machine->pes));
  __asm__ volatile("movebe %0, e12" : "=r"(machine->heap_size));
  __asm__ volatile("movebe %0, e13" : "=r"(machine->heap));
  __asm__ volatile("movebe %0, e14" : "=r"(machine->barrier_page));
  end_loopback();
  farside_call(FARSIDE_CALL_SHMEM_SETTINGS, (long)&machine->settings, sizeof machine->settings,
               (long)farside_exit_as_told);
  if (machine->settings.rdma) {
    farside_rdma_open();
  } else {
    machine->xbgas_pes = machine->pes;
  }
  farside_world = group_at((struct Workspace*)machine->barrier_page, 0, 1, machine->pes);
}

static void* checked(void* memory) {
  if (memory == NULL) farside_misuse("out of private memory; raise memory.size");
  return memory;
}

void* farside_private(size_t bytes) { return checked(malloc(bytes)); }

void* farside_make_room(void* array, size_t count, size_t* capacity, size_t width) {
  if (count < *capacity) return array;
  *capacity = 2 * count + 16;
  return checked(realloc(array, *capacity * width));
}
