// Entering a signal's handler and returning from it, through Linux's frame on the guest's stack.
#pragma once

#include "components/os/syscalls/call.h"

namespace farside {

// A stack of this size can take any frame, however it is aligned.
Bytes least_signal_stack(const CoreSet& cores);

// Sends the calling thread to the signal's handler. False if its stack cannot take the frame.
bool enter_handler(Call& call, const SignalInfo& info);
// Takes every signal that the thread does not block. One without a handler ends the run.
void deliver_signals(Call& call);
// rt_sigreturn.
std::int64_t leave_handler(Call& call);

// Where a frame keeps the interrupted pc, followed by x1 to x31.
inline constexpr Bytes signal_frame_registers = 304;

}  // namespace farside
