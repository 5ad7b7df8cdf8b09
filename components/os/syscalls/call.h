// One system call in progress. Each file here serves one family of calls and lists them in a table.
// Numbers, flags and structures are those of Linux's generic 64-bit ABI, which RISC-V uses.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "components/os/errno.h"
#include "components/os/process.h"

namespace farside {

struct Timespec {
  std::int64_t seconds;
  std::int64_t nanoseconds;
};

class Call {
 public:
  Call(Process& owner, Thread& caller, CoreId on_core, Bill& to_pay);

  // Guest memory, faulted in as needed and billed as traffic. They throw Errno{EFAULT}.
  void read(Address address, std::span<std::byte> into);
  void write(Address address, std::span<const std::byte> from);
  // Throws Errno{ENAMETOOLONG} past `longest` bytes.
  std::string read_text(Address address, std::size_t longest);

  // How many of the `size` bytes from `address` come before the first that forbids the access.
  Bytes allowed(Address address, Bytes size, Access access) const;
  // Throws Errno{EFAULT}, for a call to try before it works out a long answer.
  void check_writable(Address address, Bytes size) const;

  template <class Record>
  Record get(Address address) {
    Record record{};
    read(address, std::as_writable_bytes(std::span(&record, 1)));
    return record;
  }
  template <class Record>
  void put(Address address, const Record& record) {
    write(address, std::as_bytes(std::span(&record, 1)));
  }

  // An argument that is an int in C, whose upper bits mean nothing.
  int integer(std::size_t index) const { return static_cast<int>(arg[index]); }
  // Such an argument that holds flags. Throws Errno{EINVAL} for one that is not `known`.
  int flags(std::size_t index, int known) const {
    if ((integer(index) & ~known) != 0) throw Errno{EINVAL};
    return integer(index);
  }
  // Sends the caller a signal that its call has earned, such as SIGPIPE.
  void raise(int signal);
  // Says once that part of a call is not implemented, and returns the error to give.
  std::int64_t unsupported(const std::string& what, int code = ENOSYS);
  // The thread that the first argument names; 0 is the caller.
  Thread& named_thread() const;
  Cycle now() const { return process.node.timeline.now(); }
  Timespec to_time(Cycle cycles) const;

  // For a handler to return: the call ends as the Wait decides, at once or later.
  std::int64_t wait(Wait how) {
    thread.wait = std::move(how);
    return 0;
  }

  Process& process;
  Thread& thread;
  const CoreId core;
  Bill& bill;
  std::uint64_t number;
  std::array<std::uint64_t, 6> arg{};

 private:
  template <class Copy>
  void each_page(Address address, Bytes size, Access access, Copy copy);
};

struct Syscall {
  std::string_view name;
  // Returns the result or minus an errno.
  std::int64_t (*handler)(Call&);
  Cycle KernelCosts::* cost = &KernelCosts::system_call;  // Null if it is free.
};

std::span<const Syscall> memory_calls();
std::span<const Syscall> residency_calls();
std::span<const Syscall> thread_calls();
std::span<const Syscall> futex_calls();
std::span<const Syscall> scheduling_calls();
std::span<const Syscall> resource_calls();
std::span<const Syscall> time_calls();
std::span<const Syscall> transfer_calls();
std::span<const Syscall> descriptor_calls();
std::span<const Syscall> lock_calls();
std::span<const Syscall> polling_calls();
std::span<const Syscall> path_calls();
std::span<const Syscall> attribute_calls();
std::span<const Syscall> signal_calls();
std::span<const Syscall> system_calls();
std::span<const Syscall> farside_calls();
std::span<const Syscall> engine_calls();
std::span<const Syscall> accelerator_calls();
std::map<std::uint64_t, std::string> call_names();

// Runs the call and leaves its result in the thread's a0, or blocks the thread.
void dispatch(Call& call);
// Goes on with the call that the thread was blocked in.
void resume(Call& call);
// Whether the call is one of Farside's markers, which take no time.
bool is_free_call(std::uint64_t number);
// Whether the trap was the allocation engine's free or ioctl instruction.
bool is_engine_instruction(const isa::Trap& trap);
void execute_engine_instruction(Call& call, const isa::Trap& trap);

// `never` if no run could last so long.
Cycle cycles_in(const Call& call, std::uint64_t seconds);
// The cycle at which a guest's timeout ends: counted from now, or as a reading of `clock`.
Cycle deadline_after(Call& call, Address timespec);
Cycle deadline_at(Call& call, Address timespec, int clock);
Timespec time_until(const Call& call, Cycle deadline);

// The first 64 cores of a guest's cpu_set_t.
std::uint64_t read_core_set(Call& call, Address set, Bytes size);

SignalInfo sent_by_process(int code);
// Blocks the guest's set of signals, in place of the thread's own, until the call returns.
void mask_during_call(Call& call, Address set, Bytes size);

}  // namespace farside
