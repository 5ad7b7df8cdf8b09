#include "components/os/syscalls/call.h"

#include <algorithm>
#include <unordered_map>

#include "components/base/text.h"
#include "isa/registers.h"

namespace farside {
namespace {

const Syscall* find_call(std::uint64_t number) {
  static const auto by_number = [] {
    std::unordered_map<std::uint64_t, const Syscall*> all;
    for (const auto family :
         {memory_calls(), thread_calls(), time_calls(), file_calls(), farside_calls()}) {
      for (const Syscall& call : family) all.emplace(call.number, &call);
    }
    return all;
  }();
  const auto found = by_number.find(number);
  return found == by_number.end() ? nullptr : found->second;
}

}  // namespace

Call::Call(Process& owner, Thread& caller, CoreId on_core, Bill& to_pay)
    : process(owner),
      thread(caller),
      core(on_core),
      bill(to_pay),
      number(owner.scheduler.hart(core).x[isa::reg::a7]) {
  std::copy_n(owner.scheduler.hart(core).x + isa::reg::a0, arg.size(), arg.begin());
}

template <class Copy>
void Call::each_page(Address address, Bytes size, Access access, Copy copy) {
  for (Bytes done = 0; done < size;) {
    const Address at = address + done;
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

std::int64_t Call::unsupported(const std::string& what, int code) {
  process.warn(what + " is not implemented, so it failed in the guest");
  return -code;
}

void dispatch(Call& call) {
  static constexpr Syscall unknown_call{
      0,
      [](Call& unserved) { return unserved.unsupported(concat("system call ", unserved.number)); }};
  const Syscall* found = find_call(call.number);
  const Syscall& entry = found != nullptr ? *found : unknown_call;
  if (entry.cost != nullptr) {
    ++call.process.stats.system_calls;
    call.bill.cycles += call.process.params.costs.*entry.cost;
  }
  std::int64_t result = 0;
  try {
    result = entry.handler(call);
  } catch (const Errno& error) {
    result = -error.code;
  }
  if (entry.cost == nullptr) call.bill = {};
  call.process.scheduler.set_result(call.thread, result);
}

}  // namespace farside
