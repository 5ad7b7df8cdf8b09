// Ending the program on every node, whatever each is doing. Each PE calls exit() for itself, so
// that none loses output. components/os/global_exit.h is the kernel's part.
#pragma once

#include "machine.h"

_Noreturn void farside_global_exit(int status);
// The handler of the signal by which the kernel passes on another PE's farside_global_exit().
void farside_exit_as_told(int signal_number);
// Skips the remaining exit handlers.
_Noreturn void farside_exit_now(void);

// Whether this thread is running the exit handlers of a global exit, in which other PEs cannot be
// relied on to take part.
static inline bool is_exiting(void) { return farside_machine.exiting_thread == this_thread(); }
