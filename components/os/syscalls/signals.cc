// Handling, blocking, sending and waiting for signals.
#include "components/os/signal_frame.h"
#include "isa/registers.h"

namespace farside {
namespace {

void check_set_size(Bytes size) {
  if (size != sizeof(SignalSet)) throw Errno{EINVAL};
}

std::int64_t sys_rt_sigaction(Call& call) {
  Signals& signals = call.process.signals;
  const int number = call.integer(0);
  check_set_size(call.arg[3]);
  if (number < 1 || number > Signals::last) return -EINVAL;
  const SignalAction old = signals.action(number);
  if (call.arg[1] != 0) {
    if ((signal_bit(number) & Signals::unblockable) != 0) return -EINVAL;
    // A program finds out which flags are known by seeing which are kept.
    constexpr std::uint32_t expose_tag_bits = 0x800;
    constexpr std::uint32_t known = SA_NOCLDSTOP | SA_NOCLDWAIT | SA_SIGINFO | SA_ONSTACK |
                                    SA_RESTART | SA_NODEFER | SA_RESETHAND | expose_tag_bits;
    const auto [handler, flags, mask] = call.get<SignalAction>(call.arg[1]);
    signals.set_action(number, {handler, flags & known, mask & ~Signals::unblockable});
  }
  if (call.arg[2] != 0) call.put(call.arg[2], old);
  return 0;
}

std::int64_t sys_rt_sigprocmask(Call& call) {
  check_set_size(call.arg[3]);
  const SignalSet old = call.thread.signals.blocked;
  if (call.arg[1] != 0) {
    const auto set = call.get<SignalSet>(call.arg[1]);
    const int how = call.integer(0);
    if (how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return -EINVAL;
    call.process.signals.set_mask(call.thread, how == SIG_BLOCK     ? old | set
                                               : how == SIG_UNBLOCK ? old & ~set
                                                                    : set);
  }
  if (call.arg[2] != 0) call.put(call.arg[2], old);
  return 0;
}

std::int64_t sys_rt_sigpending(Call& call) {
  if (call.arg[1] > sizeof(SignalSet)) return -EINVAL;
  const SignalSet set = call.process.signals.pending(call.thread) & call.thread.signals.blocked;
  call.write(call.arg[0], std::as_bytes(std::span(&set, 1)).first(call.arg[1]));
  return 0;
}

std::int64_t sys_sigaltstack(Call& call) {
  constexpr Bytes smallest = 2048;
  SignalStack& stack = call.thread.signals.stack;
  const Address sp = call.process.scheduler.hart(call.core).x[isa::reg::sp];
  const SignalStack old = stack.seen_from(sp);
  if (call.arg[0] != 0) {
    const auto wanted = call.get<SignalStack>(call.arg[0]);
    const std::uint32_t mode = wanted.flags & ~SignalStack::auto_disarm;
    if (stack.holds(sp)) return -EPERM;
    if (mode > SS_DISABLE) return -EINVAL;
    if (mode != SS_DISABLE && wanted.size < smallest) return -ENOMEM;
    stack = wanted.as_set();
  }
  if (call.arg[1] != 0) call.put(call.arg[1], old);
  return 0;
}

std::int64_t sys_rt_sigsuspend(Call& call) {
  mask_during_call(call, call.arg[0], call.arg[1]);
  return call.wait({.state = Thread::State::signal});
}

std::int64_t sys_rt_sigtimedwait(Call& call) {
  check_set_size(call.arg[3]);
  const Cycle deadline = call.arg[2] == 0 ? never : deadline_after(call, call.arg[2]);
  call.thread.signals.awaited = call.get<SignalSet>(call.arg[0]) & ~Signals::unblockable;
  return call.wait({.state = Thread::State::signal,
                    .attempt = [](Call& again) -> Wait::Result {
                      const auto info = again.process.signals.take(
                          again.thread,
                          again.thread.signals.awaited & ~again.process.signals.forced());
                      if (!info) return std::nullopt;
                      if (again.arg[1] != 0) again.put(again.arg[1], *info);
                      return info->number;
                    },
                    .deadline = deadline,
                    .on_timeout = -EAGAIN,
                    .finish = [](Call& again, std::int64_t) { again.thread.signals.awaited = 0; }});
}

std::int64_t send(Call& call, int number, SignalInfo info, Thread* thread) {
  if (number < 0 || number > Signals::last) return -EINVAL;
  info.number = number;
  return number == 0 || call.process.signals.send(info, thread) ? 0 : -EAGAIN;
}

// The id of any of its threads names the one process.
void check_process(const Call& call, int id) {
  if (id != Scheduler::first_thread && call.process.scheduler.find(id) == nullptr)
    throw Errno{ESRCH};
}

// A thread may pose as the kernel, or as kill(), only to itself.
SignalInfo queued_info(Call& call, Address address, ThreadId target) {
  const auto info = call.get<SignalInfo>(address);
  if ((info.code >= 0 || info.code == SI_TKILL) && target != call.thread.id) throw Errno{EPERM};
  return info;
}

Thread* thread_of(Call& call, int process, int id) {
  if (process <= 0 || id <= 0) throw Errno{EINVAL};
  Thread* thread = call.process.scheduler.find(id);
  if (thread == nullptr || process != Scheduler::first_thread) throw Errno{ESRCH};
  return thread;
}

// The process is also its own group.
std::int64_t sys_kill(Call& call) {
  if (call.integer(0) != 0 && call.integer(0) != -static_cast<int>(Scheduler::first_thread))
    check_process(call, call.integer(0));
  return send(call, call.integer(1), sent_by_process(SI_USER), nullptr);
}

std::int64_t sys_tkill(Call& call) {
  return send(call, call.integer(1), sent_by_process(SI_TKILL),
              thread_of(call, Scheduler::first_thread, call.integer(0)));
}

std::int64_t sys_tgkill(Call& call) {
  return send(call, call.integer(2), sent_by_process(SI_TKILL),
              thread_of(call, call.integer(0), call.integer(1)));
}

std::int64_t sys_rt_sigqueueinfo(Call& call) {
  check_process(call, call.integer(0));
  return send(call, call.integer(1), queued_info(call, call.arg[2], call.integer(0)), nullptr);
}

std::int64_t sys_rt_tgsigqueueinfo(Call& call) {
  Thread* thread = thread_of(call, call.integer(0), call.integer(1));
  return send(call, call.integer(2), queued_info(call, call.arg[3], thread->id), thread);
}

}  // namespace

SignalInfo sent_by_process(int code) {
  return {.code = code, .subject = Scheduler::first_thread | std::uint64_t{Process::user} << 32};
}

void mask_during_call(Call& call, Address set, Bytes size) {
  check_set_size(size);
  const auto mask = call.get<SignalSet>(set);
  call.thread.signals.mask_to_restore = call.thread.signals.blocked;
  call.process.signals.set_mask(call.thread, mask);
}

std::span<const Syscall> signal_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"kill", sys_kill},
      {"tkill", sys_tkill},
      {"tgkill", sys_tgkill},
      {"sigaltstack", sys_sigaltstack},
      {"rt_sigsuspend", sys_rt_sigsuspend},
      {"rt_sigaction", sys_rt_sigaction},
      {"rt_sigprocmask", sys_rt_sigprocmask},
      {"rt_sigpending", sys_rt_sigpending},
      {"rt_sigtimedwait", sys_rt_sigtimedwait},
      {"rt_sigqueueinfo", sys_rt_sigqueueinfo},
      {"rt_sigreturn", leave_handler},
      {"rt_tgsigqueueinfo", sys_rt_tgsigqueueinfo},
  });
  return calls;
}

}  // namespace farside
