// The process's signals: their actions, which are pending, and which thread takes each. A thread
// takes its signals when it next leaves the kernel (signal_frame.cc).
#pragma once

#include <map>
#include <string>

#include "components/os/scheduler.h"

namespace farside {

// Laid out as the guest's struct sigaction.
struct SignalAction {
  static constexpr Address by_default = 0, ignore = 1;

  Address handler = by_default;
  std::uint64_t flags = 0;
  SignalSet mask = 0;
};

class Signals {
 public:
  static constexpr int last = 64;
  static constexpr std::size_t most_queued = 4096;
  static constexpr SignalSet unblockable = signal_bit(SIGKILL) | signal_bit(SIGSTOP);

  explicit Signals(Scheduler& scheduler) : scheduler_(scheduler) {}

  SignalAction action(int number) const;
  void set_action(int number, const SignalAction& action);
  void set_mask(Thread& thread, SignalSet blocked);

  // To one thread, or to the process if `thread` is null. False if too many are queued.
  bool send(const SignalInfo& info, Thread* thread = nullptr);
  // The same for a POSIX timer, whose one signal always has room. False if it is ignored.
  bool send_for_timer(const SignalInfo& info, Thread* thread);
  // Sends a signal that from now on has this action, and that no thread can block or wait for.
  void force(int number, const SignalAction& action);
  SignalSet forced() const { return forced_; }
  SignalSet pending(const Thread& thread) const;
  // Removes the lowest pending signal in the set, the thread's own before the process's.
  std::optional<SignalInfo> take(Thread& thread, SignalSet wanted);
  // The signal that the thread must now handle or die of, or 0.
  int next(Thread& thread) {
    return shared_.empty() && thread.signals.pending.empty() ? 0 : find_next(thread);
  }
  // Finds a thread for the process's pending signals, after one has blocked them or exited.
  void retarget();

  std::size_t queue_limit = most_queued;  // RLIMIT_SIGPENDING.
  // Sees a timer's signal as it stops being pending.
  std::function<void(SignalInfo&)> timer_signal_taken;

 private:
  bool is_dropped(int number, const Thread* thread) const;
  void enqueue(const SignalInfo& info, Thread* thread);
  bool is_ignored(int number) const;
  int find_next(Thread& thread);
  bool alert(Thread& thread, SignalSet signals);

  Scheduler& scheduler_;
  std::map<int, SignalAction> actions_;
  std::vector<SignalInfo> shared_;
  SignalSet forced_ = 0;
};

// Such as "SIGABRT".
std::string signal_name(int number);

}  // namespace farside
