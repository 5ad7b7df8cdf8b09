// How a program starts and ends.
#include "machine.h"

#include <farside.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "collectives/group.h"
#include "remote.h"

struct Machine farside_machine;
struct Group farside_world;

// The kernel's last signal, which a touch of exit_page() raises.
enum { EXIT_SIGNAL = 64 };

static volatile int* exit_status(void) {
  return (int*)(farside_machine.barrier_page + EXIT_STATUS_OFFSET);
}

static void exit_as_told(int signal_number) {
  (void)signal_number;
  exit(*exit_status());
}

// It runs before any other constructor, since programs may overwrite e10 to e14.
__attribute__((constructor(101))) static void start_runtime(void) {
  struct Machine* machine = &farside_machine;
  __asm__ volatile("movebe %0, e10" : "=r"(machine->pe));
  __asm__ volatile("movebe %0, e11" : "=r"(machine->pes));
  __asm__ volatile("movebe %0, e12" : "=r"(machine->heap_size));
  __asm__ volatile("movebe %0, e13" : "=r"(machine->heap));
  __asm__ volatile("movebe %0, e14" : "=r"(machine->barrier_page));
  farside_call(FARSIDE_CALL_SHMEM_SETTINGS, (long)&machine->settings, sizeof machine->settings, 0);
  if (machine->settings.rdma) {
    farside_rdma_open();
  } else {
    machine->xbgas_pes = machine->pes;
  }
  farside_world = group_at((struct Workspace*)machine->barrier_page, 0, 1, machine->pes);
  sigaction(EXIT_SIGNAL, &(struct sigaction){.sa_handler = exit_as_told}, NULL);
}

// Each node calls exit() for itself, so that none loses buffered output.
void farside_global_exit(int status) {
  signal(EXIT_SIGNAL, SIG_IGN);
  for (int pe = 0; pe < farside_machine.pes; ++pe) {
    if (pe == farside_machine.pe) continue;
    store((int*)exit_status(), status, pe, sizeof status);
    store(exit_page(), 1, pe, 1);
  }
  exit(status);
}

void farside_misuse(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "farside runtime, PE %d: ", farside_machine.pe);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  farside_global_exit(EXIT_FAILURE);
}

void* farside_private(size_t bytes) {
  void* memory = malloc(bytes);
  if (memory == NULL) farside_misuse("out of private memory; raise memory.size");
  return memory;
}
