#pragma once

#include <algorithm>
#include <array>
#include <csignal>
#include <functional>
#include <optional>
#include <vector>

#include "components/base/thread_lender.h"
#include "components/base/units.h"
#include "isa/hart.h"

namespace farside {

// Everything a thread keeps in a hart.
struct Context {
  Address pc = 0;
  std::array<std::uint64_t, 32> x{}, f{}, e{};
  std::uint64_t fcsr = 0;
  isa::Hart::VectorControl vector_control{0, 0, std::uint64_t{1} << 63,
                                          0};  // vtype starts illegal.
  std::vector<std::byte> vectors;              // Empty stands for all zeros.

  // Like Linux, the kernel moves the vector registers only of a thread that has used them.
  bool uses_vectors() const {
    return vector_control.vtype != Context{}.vector_control.vtype ||
           std::ranges::any_of(vectors, [](std::byte byte) { return byte != std::byte{0}; });
  }

  void save(isa::Hart& hart) {
    pc = hart.pc;
    std::copy_n(hart.x, x.size(), x.begin());
    std::ranges::copy(hart.e, e.begin());
    for (unsigned index = 0; index < f.size(); ++index) f[index] = hart.f(index);
    fcsr = hart.fcsr();
    vector_control = hart.vector_control();
    vectors.assign(hart.vector_registers(), hart.vector_registers() + 32 * hart.vector_bytes());
  }

  void restore(isa::Hart& hart) const {
    hart.pc = pc;
    std::copy(x.begin() + 1, x.end(), hart.x + 1);
    std::ranges::copy(e, std::begin(hart.e));
    for (unsigned index = 0; index < f.size(); ++index) hart.set_f(index, f[index]);
    hart.set_fcsr(fcsr);
    hart.set_vector_control(vector_control);
    std::fill_n(hart.vector_registers(), 32 * hart.vector_bytes(), std::byte{0});
    std::ranges::copy(vectors, hart.vector_registers());
  }
};

using SignalSet = std::uint64_t;
constexpr SignalSet signal_bit(int number) { return SignalSet{1} << (number - 1); }

// Laid out as the guest's siginfo_t.
struct SignalInfo {
  int number = 0, error = 0, code = 0, unused = 0;
  std::uint64_t subject = 0;  // A fault's address, a sender's process and user, or a timer.
  std::uint64_t value = 0;
  std::array<std::uint64_t, 12> rest{};
};

// Laid out as the guest's stack_t. Its size is 0 if there is none.
struct SignalStack {
  static constexpr std::uint32_t auto_disarm = 1U << 31;

  Address base = 0;
  std::uint32_t flags = 0, unused = 0;
  Bytes size = 0;

  bool holds(Address sp) const { return sp - base - 1 < size; }
  // What the kernel keeps of a guest's request, and what it tells the guest.
  SignalStack as_set() const {
    return (flags & SS_DISABLE) != 0 ? SignalStack{}
                                     : SignalStack{base, flags & auto_disarm, 0, size};
  }
  SignalStack seen_from(Address sp) const {
    return {base, flags | (size == 0 ? SS_DISABLE : holds(sp) ? SS_ONSTACK : 0), 0, size};
  }
};

struct ThreadSignals {
  SignalSet blocked = 0;
  SignalSet awaited = 0;                     // In sigtimedwait.
  std::optional<SignalSet> mask_to_restore;  // After a call that waits under another mask.
  std::vector<SignalInfo> pending;
  SignalStack stack;

  SignalSet accepted() const { return ~blocked | awaited; }
};

// What a thread waits for, if anything. `store` is wrs.nto.
enum class ThreadState : std::uint8_t { runnable, futex, sleep, file, signal, store, exited };

class Call;

// A system call that may block. Each time its thread is woken, the call ends with the first that
// applies of a result, its deadline and a signal, or else blocks again.
struct Wait {
  using Result = std::optional<std::int64_t>;

  ThreadState state;
  std::function<Result(Call&)> attempt;  // May be null.
  Cycle deadline = never;
  std::int64_t on_timeout = 0;
  bool restarts = false;                            // After a handler with SA_RESTART.
  std::function<void(Call&, std::int64_t)> finish;  // Sees the result. May be null.
};

// What getrusage counts.
struct Usage {
  std::uint64_t faults = 0, waits = 0, preemptions = 0;
};

struct Thread {
  using State = ThreadState;

  ThreadId id = 0;
  State state = State::runnable;
  std::optional<CoreId> core;  // Whose hart holds its registers; otherwise `context` does.
  Context context;
  std::optional<Address> vector_area;    // Where the kernel last saved its vector registers.
  std::optional<Address> register_area;  // And the others, if it has ever migrated.
  std::optional<Cycle> arrival_cost;     // Set while it migrates; besides the switch.
  ThreadLender::Errand errand;           // What it came home from an accelerator core for.
  std::uint64_t affinity = ~std::uint64_t{0};
  Cycle cpu_time = 0;        // Up to its last visit to the scheduler.
  Cycle deadline = never;    // When its wait times out.
  Cycle next_check = never;  // Of the deadline. It may be left from an earlier wait.
  std::optional<Wait> wait;
  Address futex = 0;        // The word that it waits on.
  Address clear_tid = 0;    // Zeroed and woken when it exits.
  Address robust_list = 0;  // The locks to mark as abandoned then.
  ThreadSignals signals;
  std::array<char, 16> name{};
  int policy = 0;  // As sched_getscheduler gives it.
  Usage usage;
};

}  // namespace farside
