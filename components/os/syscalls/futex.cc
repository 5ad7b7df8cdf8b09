// Waiting on a word of memory, and waking those that do.
#include <linux/futex.h>

#include <ctime>

#include "components/base/text.h"
#include "components/os/syscalls/call.h"
#include "isa/fields.h"

namespace farside {
namespace {

// A futex that is not private is known by its page, which must therefore exist.
Address word_at(const Call& call, std::size_t index) {
  const Address word = call.arg[index];
  if (word % sizeof(int) != 0) throw Errno{EINVAL};
  const bool is_private = (call.integer(1) & FUTEX_PRIVATE_FLAG) != 0;
  if (is_private ? word >= sv39::user_end : call.allowed(word, 1, Access::read) == 0)
    throw Errno{EFAULT};
  return word;
}

std::int64_t futex_wait(Call& call, bool absolute) {
  const auto bits = absolute ? static_cast<std::uint32_t>(call.arg[5]) : Futexes::any_bits;
  if (bits == 0) return -EINVAL;
  const int clock =
      (call.integer(1) & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  const Cycle deadline = call.arg[3] == 0 ? never
                         : absolute       ? deadline_at(call, call.arg[3], clock)
                                          : deadline_after(call, call.arg[3]);
  if (call.get<int>(call.arg[0]) != call.integer(2)) return -EAGAIN;
  call.process.futexes.join(call.thread, call.arg[0], bits);
  return call.wait(
      {.state = Thread::State::futex,
       .attempt =
           [](Call& again) { return again.thread.futex == 0 ? Wait::Result(0) : std::nullopt; },
       .deadline = deadline,
       .on_timeout = -ETIMEDOUT,
       .restarts = call.arg[3] == 0,
       .finish =
           [](Call& again, std::int64_t result) {
             if (result != 0) again.process.futexes.leave(again.thread);
           }});
}

// Linux wakes one even if asked for none.
std::int64_t wake(const Call& call, Address word, int count,
                  std::uint32_t bits = Futexes::any_bits) {
  return call.process.futexes.wake(word, std::max(count, 1), bits);
}

// Changes a second word, and wakes its waiters too if its old value passes a test.
std::int64_t wake_and_change(Call& call, Address word) {
  const Address other = word_at(call, 4);
  const auto code = static_cast<std::uint32_t>(call.arg[5]);
  const unsigned change = code >> 28 & 7, test = code >> 24 & 15;
  auto operand = static_cast<std::uint32_t>(isa::sign_extend(code >> 12, 12));
  if ((code >> 28 & FUTEX_OP_OPARG_SHIFT) != 0) operand = 1U << (operand & 31);
  const auto old = call.get<std::uint32_t>(other);
  const std::int64_t seen = isa::sign_extend(old, 32), bound = isa::sign_extend(code, 12);
  const std::array changes{operand, old + operand, old | operand, old & ~operand, old ^ operand};
  const std::array tests{seen == bound, seen != bound,  (seen < bound),
                         seen <= bound, (seen > bound), seen >= bound};
  if (change >= changes.size() || test >= tests.size()) return -ENOSYS;
  call.put(other, changes[change]);
  const std::int64_t woken = wake(call, word, call.integer(2));
  return woken + (tests[test] ? wake(call, other, call.integer(3)) : 0);
}

std::int64_t sys_futex(Call& call) {
  const int operation = call.integer(1) & FUTEX_CMD_MASK;
  if ((call.integer(1) & FUTEX_CLOCK_REALTIME) != 0 && operation != FUTEX_WAIT_BITSET &&
      operation < FUTEX_WAIT_REQUEUE_PI)
    return -ENOSYS;
  const Address word = word_at(call, 0);
  switch (operation) {
    case FUTEX_WAIT:
    case FUTEX_WAIT_BITSET:
      return futex_wait(call, operation == FUTEX_WAIT_BITSET);
    case FUTEX_WAKE:
      return wake(call, word, call.integer(2));
    case FUTEX_WAKE_BITSET:
      return call.integer(5) == 0 ? -EINVAL : wake(call, word, call.integer(2), call.integer(5));
    case FUTEX_WAKE_OP:
      return wake_and_change(call, word);
    case FUTEX_CMP_REQUEUE:
      if (call.get<int>(word) != call.integer(5)) return -EAGAIN;
      [[fallthrough]];
    case FUTEX_REQUEUE:
      if (call.integer(2) < 0 || call.integer(3) < 0 || call.arg[4] == 0) return -EINVAL;
      return call.process.futexes.wake(word, call.integer(2), Futexes::any_bits, call.integer(3),
                                       word_at(call, 4));
    default:
      return call.unsupported(concat("futex operation ", operation));
  }
}

}  // namespace

std::span<const Syscall> futex_calls() {
  static constexpr auto calls = std::to_array<Syscall>({{"futex", sys_futex, &KernelCosts::futex}});
  return calls;
}

}  // namespace farside
