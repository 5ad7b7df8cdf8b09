// Reads the clocks through the vDSO, which musl looks for on other architectures but not on RISC-V.
// musl's time, gettimeofday, clock and timespec_get all come here.
#include "libc.h"
//
#include <errno.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// Returns 0 or a negated errno.
typedef int ReadClock(clockid_t clock, struct timespec* time);

// musl's look-up, which gives NULL if there is no vDSO or no such symbol in it.
void* vdso_symbol(const char* version, const char* name) __asm__("__vdsosym");

static int read_by_system_call(clockid_t clock, struct timespec* time) {
  return syscall(SYS_clock_gettime, clock, time) == 0 ? 0 : -errno;
}

static ReadClock choose_and_read;
static ReadClock* _Atomic read_clock = choose_and_read;

static int choose_and_read(clockid_t clock, struct timespec* time) {
  // The version is that of Linux's arch/riscv/kernel/vdso/vdso.lds.S.
  ReadClock* chosen = (ReadClock*)vdso_symbol("LINUX_4.15", "__vdso_clock_gettime");
  if (chosen == NULL) chosen = read_by_system_call;
  atomic_store_explicit(&read_clock, chosen, memory_order_relaxed);
  return chosen(clock, time);
}

PUBLIC int clock_gettime(clockid_t clock, struct timespec* time) {
  const int result = atomic_load_explicit(&read_clock, memory_order_relaxed)(clock, time);
  if (result == 0) return 0;
  errno = -result;
  return -1;
}
PUBLIC_ALIAS(__clock_gettime, clock_gettime);
