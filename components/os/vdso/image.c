// The vDSO's code, which runs in the guest. It has the functions of Linux's on RISC-V.
//
// The time counter counts nanoseconds since boot, and nothing adjusts the clocks. So Linux's page
// of scale factors is not needed, nor the sequence lock and the fences that guard it. Here rdtime
// itself waits for earlier loads.
#include "clocks.h"

#define BILLION 1000000000UL

enum { CLOCK_GETTIME = 113, CLOCK_GETRES = 114, GETCPU = 168, HWPROBE = 258, FLUSH_ICACHE = 259 };

struct time {
  unsigned long seconds, fraction;
};

// Handlers return here. Unwinders know a signal frame by these very instructions, and by the lack
// of unwind information for the one before.
__asm__(
    ".text\n"
    "  nop\n"
    ".globl __vdso_rt_sigreturn\n"
    ".type __vdso_rt_sigreturn, @function\n"
    "__vdso_rt_sigreturn:\n"
    "  li a7, 139\n"
    "  ecall\n"
    ".size __vdso_rt_sigreturn, . - __vdso_rt_sigreturn\n");

static inline long system_call(long number, long first, long second, long third, long fourth,
                               long fifth) {
  register long a0 __asm__("a0") = first, a1 __asm__("a1") = second, a2 __asm__("a2") = third;
  register long a3 __asm__("a3") = fourth, a4 __asm__("a4") = fifth, a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a7) : "memory");
  return a0;
}

static inline struct time read_clock(int is_calendar) {
  unsigned long nanoseconds;
  __asm__ volatile("rdtime %0" : "=r"(nanoseconds));
  return (struct time){nanoseconds / BILLION + (is_calendar ? CALENDAR_START : 0),
                       nanoseconds % BILLION};
}

// Only the kernel knows CPU time.
long __vdso_clock_gettime(int clock, struct time* time) {
  if (!CLOCK_IS_IN(clock, CALENDAR_CLOCKS | STEADY_CLOCKS))
    return system_call(CLOCK_GETTIME, clock, (long)time, 0, 0, 0);
  *time = read_clock(CLOCK_IS_IN(clock, CALENDAR_CLOCKS));
  return 0;
}

long __vdso_clock_getres(int clock, struct time* resolution) {
  if (!CLOCK_IS_IN(clock, CALENDAR_CLOCKS | STEADY_CLOCKS))
    return system_call(CLOCK_GETRES, clock, (long)resolution, 0, 0, 0);
  if (resolution) *resolution = (struct time){0, 1};
  return 0;
}

long __vdso_gettimeofday(struct time* time, int zone[2]) {
  if (time) {
    const struct time now = read_clock(1);
    *time = (struct time){now.seconds, (unsigned)now.fraction / 1000};
  }
  if (zone) zone[0] = zone[1] = 0;
  return 0;
}

long __vdso_getcpu(long core, long node, long unused) {
  return system_call(GETCPU, core, node, unused, 0, 0);
}

long __vdso_flush_icache(long begin, long end, long flags) {
  return system_call(FLUSH_ICACHE, begin, end, flags, 0, 0);
}

long __vdso_riscv_hwprobe(long pairs, long count, long set_size, long set, long flags) {
  return system_call(HWPROBE, pairs, count, set_size, set, flags);
}
