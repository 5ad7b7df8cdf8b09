// Programs for the other xBGAS toolchains rely on what newlib's header gives, even with -std=c11.
#pragma once
#pragma GCC system_header

#include_next <sys/time.h>
//
#include <stdint.h>

#if !defined(_GNU_SOURCE) && !defined(_BSD_SOURCE) && !defined(_LINUX_TIME_H)
struct timezone {
  int tz_minuteswest, tz_dsttime;
};
#endif
