// What programs written for the Rev simulator's xbrtime expect of it, on top of Linux.
#pragma once

#include <stdio.h>

#include "farside.h"

#ifndef _LINUX_TIME_TYPES_H
struct __kernel_timespec {
  long long tv_sec, tv_nsec;
};
#endif

static __inline__ int rev_clock_gettime(int clock, struct __kernel_timespec* time) {
  enum { CLOCK_GETTIME = 113 };
  return (int)farside_call(CLOCK_GETTIME, clock, (long)time, 0);
}

// Rev's printf ends the line itself.
#define rev_fast_printf(...) (printf(__VA_ARGS__), putchar('\n'))
