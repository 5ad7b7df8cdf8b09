#include "exit.h"

#include <farside.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "remote.h"

static volatile int* exit_status(void) {
  return (int*)(farside_machine.barrier_page + EXIT_STATUS_OFFSET);
}

// False if a thread of this PE is exiting already.
static bool begin_exit(void) {
  void* none = NULL;
  if (!__atomic_compare_exchange_n(&farside_machine.exiting_thread, &none, this_thread(), false,
                                   __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
    return false;
  }
  if (farside_machine.settings.rdma) farside_rdma_recover();
  return true;
}

static _Noreturn void finish_exit(int status) {
  fflush(NULL);  // An exit handler may never return.
  exit(status);
}

void farside_exit_as_told(int signal_number) {
  (void)signal_number;
  if (begin_exit()) finish_exit(*exit_status());
}

void farside_exit_now(void) {
  fflush(NULL);
  _exit(*exit_status());
}

void farside_global_exit(int status) {
  if (!begin_exit()) {
    if (is_exiting()) farside_exit_now();
    while (true) pause();
  }
  *exit_status() = status;
  farside_call(FARSIDE_CALL_GLOBAL_EXIT, 0, 0, 0);
  for (int pe = 0; pe < farside_machine.pes; ++pe) {
    if (pe == farside_machine.pe) continue;
    store((int*)exit_status(), status, pe, sizeof status);
    store(exit_page(), 1, pe, 1);
  }
  finish_exit(status);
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
