#include "components/os/syscalls/call.h"

#include <algorithm>
#include <unordered_map>

#include "components/base/host_memory.h"
#include "components/base/text.h"
#include "isa/registers.h"

namespace farside {
namespace {

constexpr Bytes ecall_length = 4;

const Syscall* find_call(std::uint64_t number) {
  static const auto by_number = [] {
    std::map<std::string, std::uint64_t, std::less<>> numbers;
    for (const auto& [known, name] : call_names()) numbers.emplace(name, known);
    std::unordered_map<std::uint64_t, const Syscall*> all;
    for (const auto family :
         {memory_calls(), residency_calls(), thread_calls(), futex_calls(), scheduling_calls(),
          resource_calls(), time_calls(), transfer_calls(), descriptor_calls(), lock_calls(),
          polling_calls(), path_calls(), attribute_calls(), signal_calls(), system_calls(),
          farside_calls(), engine_calls(), accelerator_calls()}) {
      for (const Syscall& call : family) all.emplace(numbers.at(std::string(call.name)), &call);
    }
    return all;
  }();
  const auto found = by_number.find(number);
  return found == by_number.end() ? nullptr : found->second;
}

std::int64_t refuse(Call& call) {
  static const auto names = call_names();
  const auto name = names.find(call.number);
  return call.unsupported(name == names.end()
                              ? concat("system call ", call.number)
                              : concat("system call ", name->second, " (", call.number, ")"));
}

template <class Step>
Wait::Result or_errno(Step step) {
  try {
    return step();
  } catch (const Errno& error) {
    return -error.code;
  } catch (const std::system_error& error) {
    return -error.code().value();
  }
}

}  // namespace

Call::Call(Process& owner, Thread& caller, CoreId on_core, Bill& to_pay)
    : process(owner),
      thread(caller),
      core(on_core),
      bill(to_pay),
      number(owner.scheduler.hart(core).x[isa::reg::a7]) {
  std::copy_n(owner.scheduler.hart(core).x + isa::reg::a0, arg.size(), arg.begin());
  bill.origin.core = core;
}

template <class Copy>
void Call::each_page(Address address, Bytes size, Access access, Copy copy) {
  for (Bytes done = 0; done < size;) {
    const Address at = address + done;
    if (HostMemory::is_exhausted()) throw Fatal{HostMemory::exhausted};
    if (!process.memory.fault(at, access, bill)) throw Errno{EFAULT};
    const Bytes part = std::min(size - done, page_size - page_offset(at));
    bill.traffic.push_back({process.space.walk(at).physical(at), part, access == Access::write});
    copy(at, done, part);
    done += part;
  }
}

void Call::read(Address address, std::span<std::byte> into) {
  each_page(address, into.size(), Access::read, [&](Address at, Bytes done, Bytes part) {
    process.space.read(at, into.subspan(done, part), Access::read);
  });
}

void Call::write(Address address, std::span<const std::byte> from) {
  each_page(address, from.size(), Access::write, [&](Address at, Bytes done, Bytes part) {
    process.space.write(at, from.subspan(done, part));
  });
}

Bytes Call::allowed(Address address, Bytes size, Access access) const {
  if (size != 0) process.memory.grow_stack_to(address);
  return process.memory.areas().allowed(address, size, access);
}

void Call::check_writable(Address address, Bytes size) const {
  if (allowed(address, size, Access::write) != size) throw Errno{EFAULT};
}

std::string Call::read_text(Address address, std::size_t longest) {
  std::string text;
  while (text.size() <= longest) {
    // Up to the next aligned word, so as never to read past the page that holds the terminator.
    std::string word(sizeof address - (address + text.size()) % sizeof address, '\0');
    read(address + text.size(), std::as_writable_bytes(std::span(word)));
    const std::size_t end = word.find('\0');
    text += word.substr(0, end);
    if (end != std::string::npos && text.size() <= longest) return text;
  }
  throw Errno{ENAMETOOLONG};
}

void Call::raise(int signal) {
  SignalInfo info = sent_by_process(SI_USER);
  info.number = signal;
  process.signals.send(info, &thread);
}

std::int64_t Call::unsupported(const std::string& what, int code) {
  process.warn(what + " is not implemented, so it failed in the guest");
  return -code;
}

Thread& Call::named_thread() const {
  Thread* named = integer(0) == 0 ? &thread : process.scheduler.find(integer(0));
  if (named == nullptr) throw Errno{ESRCH};
  return *named;
}

Timespec Call::to_time(Cycle cycles) const {
  constexpr std::int64_t billion = 1'000'000'000;
  const auto nanoseconds = static_cast<std::int64_t>(process.node.clock.nanoseconds(cycles));
  return {nanoseconds / billion, nanoseconds % billion};
}

bool is_free_call(std::uint64_t number) {
  const Syscall* found = find_call(number);
  return found != nullptr && found->cost == nullptr;
}

void dispatch(Call& call) {
  static constexpr Syscall unknown_call{"", refuse};
  const Syscall* found = find_call(call.number);
  const Syscall& entry = found != nullptr ? *found : unknown_call;
  if (entry.cost != nullptr) {
    ++call.process.stats.system_calls;
    call.bill.cycles += call.process.params.costs.*entry.cost;
  }
  const std::int64_t result = *or_errno([&] { return entry.handler(call); });
  if (entry.cost == nullptr) call.bill = {};
  if (call.thread.wait) return resume(call);
  call.process.scheduler.hart(call.core).x[isa::reg::a0] = result;
}

void resume(Call& call) {
  Process& process = call.process;
  Wait& wait = *call.thread.wait;
  Wait::Result result = wait.attempt ? or_errno([&] { return wait.attempt(call); }) : std::nullopt;
  if (!result && call.now() >= wait.deadline) result = wait.on_timeout;
  const int signal = result ? 0 : process.signals.next(call.thread);
  if (!result && signal == 0)
    return process.scheduler.block(call.thread, wait.state, wait.deadline);

  result = or_errno([&] {
    if (wait.finish) wait.finish(call, result.value_or(-EINTR));
    return result.value_or(-EINTR);
  });
  isa::Hart& hart = process.scheduler.hart(call.core);
  if (signal != 0 && wait.restarts && (process.signals.action(signal).flags & SA_RESTART) != 0) {
    hart.pc -= ecall_length;
  } else {
    hart.x[isa::reg::a0] = *result;
  }
  // Only a call that a signal cut short handles it under the mask that it waited with.
  if (std::optional<SignalSet>& mask = call.thread.signals.mask_to_restore; signal == 0 && mask)
    process.signals.set_mask(call.thread, *std::exchange(mask, std::nullopt));
  call.thread.wait.reset();
}

}  // namespace farside
