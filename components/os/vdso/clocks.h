// What the clocks of simulated time read. The kernel and the vDSO share this file, so it is C.
#pragma once

// 1 January 2025, in seconds since 1970.
#define CALENDAR_START 1735689600L
// Linux's clocks, as sets with one bit for each number. These start at CALENDAR_START: REALTIME,
// with its COARSE and ALARM forms, and TAI.
#define CALENDAR_CLOCKS (1U << 0 | 1U << 5 | 1U << 8 | 1U << 11)
// These start at 0: MONOTONIC, with its RAW and COARSE forms, and BOOTTIME, with its ALARM form.
#define STEADY_CLOCKS (1U << 1 | 1U << 4 | 1U << 6 | 1U << 7 | 1U << 9)
#define CLOCK_IS_IN(clock, set) ((unsigned)(clock) < 32 && ((set) >> (clock) & 1) != 0)
