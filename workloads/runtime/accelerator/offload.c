// Both ends of an offload: the host's calls to the driver, and where the harts begin.
#include <errno.h>
#include <farside_accelerator.h>

#include "vmm.h"

// The numbers are those of components/os/syscalls/names.cc.
enum { CALL_WORKERS = 9400, CALL_START, CALL_WAIT };

static void enter(void (*function)(void*), void* argument) {
  const unsigned hart = farside_worker(), workers = farside_workers();
  if (hart == 0) farside_vmm_start();
  if (hart < workers) {
    farside_barrier();  // Nobody misses or maps until the library is ready.
    function(argument);
  } else if (farside_read(FARSIDE_RAB_MODE) & FARSIDE_MODE_WALKS) {
    farside_vmm_serve();
  }
}

unsigned farside_offload_workers(void) { return (unsigned)farside_call(CALL_WORKERS, 0, 0, 0); }

int farside_offload_start(void (*function)(void*), void* argument) {
  return (int)farside_call(CALL_START, (long)enter, (long)function, (long)argument);
}

int farside_offload_wait(void) {
  long result = -EINTR;
  while (result == -EINTR) result = farside_call(CALL_WAIT, 0, 0, 0);
  return (int)result;
}

int farside_offload(void (*function)(void*), void* argument) {
  const int error = farside_offload_start(function, argument);
  return error != 0 ? error : farside_offload_wait();
}
