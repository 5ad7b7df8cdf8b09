#include "components/os/signals.h"

#include <algorithm>
#include <bit>

namespace farside {
namespace {

constexpr int first_queued = 32;  // Lower signals are pending at most once.

SignalSet set_of(const std::vector<SignalInfo>& queue) {
  SignalSet set = 0;
  for (const SignalInfo& info : queue) set |= signal_bit(info.number);
  return set;
}

int lowest(SignalSet set) { return std::countr_zero(set) + 1; }

}  // namespace

SignalAction Signals::action(int number) const {
  const auto found = actions_.find(number);
  return found == actions_.end() ? SignalAction{} : found->second;
}

bool Signals::is_ignored(int number) const {
  const Address handler = action(number).handler;
  const bool harmless =
      number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH;
  return handler == SignalAction::ignore || (handler == SignalAction::by_default && harmless);
}

void Signals::set_action(int number, const SignalAction& action) {
  if ((forced_ & signal_bit(number)) != 0) return;
  actions_[number] = action;
  if (!is_ignored(number)) return;
  for (Thread* thread : scheduler_.live()) {
    while (take(*thread, signal_bit(number))) {
    }
  }
}

void Signals::set_mask(Thread& thread, SignalSet blocked) {
  thread.signals.blocked = blocked & ~(unblockable | forced_);
  retarget();
}

// A blocked signal is kept, since its action may change before it is unblocked.
bool Signals::is_dropped(int number, const Thread* thread) const {
  const Thread* judge = thread != nullptr ? thread : scheduler_.find(Scheduler::first_thread);
  return is_ignored(number) &&
         (judge == nullptr || (judge->signals.blocked & signal_bit(number)) == 0);
}

bool Signals::send(const SignalInfo& info, Thread* thread) {
  if (is_dropped(info.number, thread)) return true;
  const std::vector<SignalInfo>& queue = thread != nullptr ? thread->signals.pending : shared_;
  const bool queues = info.number >= first_queued, has_room = queue.size() < queue_limit;
  if (queues && !has_room && info.code != SI_USER) return false;  // kill() never fails so.
  if ((queues && has_room) || (set_of(queue) & signal_bit(info.number)) == 0) enqueue(info, thread);
  return true;
}

bool Signals::send_for_timer(const SignalInfo& info, Thread* thread) {
  if (is_dropped(info.number, thread)) return false;
  enqueue(info, thread);
  return true;
}

void Signals::enqueue(const SignalInfo& info, Thread* thread) {
  (thread != nullptr ? thread->signals.pending : shared_).push_back(info);
  if (thread != nullptr) {
    alert(*thread, signal_bit(info.number));
  } else {
    retarget();
  }
}

void Signals::force(int number, const SignalAction& action) {
  set_action(number, action);
  forced_ |= signal_bit(number);
  for (Thread* thread : scheduler_.live()) thread->signals.blocked &= ~forced_;
  shared_.push_back({.number = number, .code = SI_KERNEL});
  retarget();
}

void Signals::retarget() {
  if (shared_.empty()) return;
  SignalSet unclaimed = set_of(shared_);
  for (Thread* thread : scheduler_.live()) {
    if (alert(*thread, unclaimed)) unclaimed &= ~thread->signals.accepted();
  }
}

bool Signals::alert(Thread& thread, SignalSet signals) {
  if ((signals & thread.signals.accepted()) == 0) return false;
  if (thread.state == Thread::State::runnable) {
    scheduler_.interrupt(thread);
  } else {
    scheduler_.wake(thread);
  }
  return true;
}

SignalSet Signals::pending(const Thread& thread) const {
  return set_of(thread.signals.pending) | set_of(shared_);
}

std::optional<SignalInfo> Signals::take(Thread& thread, SignalSet wanted) {
  for (std::vector<SignalInfo>* queue : {&thread.signals.pending, &shared_}) {
    const SignalSet found = set_of(*queue) & wanted;
    if (found == 0) continue;
    const auto first = std::ranges::find(*queue, lowest(found), &SignalInfo::number);
    SignalInfo info = *first;
    queue->erase(first);
    if (info.code == SI_TIMER) timer_signal_taken(info);
    return info;
  }
  return std::nullopt;
}

int Signals::find_next(Thread& thread) {
  while (const SignalSet open = pending(thread) & ~thread.signals.blocked) {
    if (!is_ignored(lowest(open))) return lowest(open);
    take(thread, signal_bit(lowest(open)));
  }
  return 0;
}

std::string signal_name(int number) {
  static constexpr std::array names{
      "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1", "SEGV",
      "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN", "TTOU",
      "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "IO",   "PWR",  "SYS"};
  return number < first_queued ? std::string("SIG") + names.at(number - 1)
                               : "signal " + std::to_string(number);
}

}  // namespace farside
