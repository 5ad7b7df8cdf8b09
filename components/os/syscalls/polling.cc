// Waiting for several descriptors at once.
#include <sys/resource.h>

#include "components/os/syscalls/file_calls.h"

namespace farside {
namespace {

bool is_pollable(const Call& call, int number) {
  return files_of(call).is_open(number) && !files_of(call).at(number).file->is_path_only();
}

// Counts the descriptors that have something to report, and watches the rest.
std::int64_t look(Call& call, std::vector<pollfd>& entries) {
  std::int64_t count = 0;
  for (pollfd& entry : entries) {
    entry.revents = entry.fd < 0 ? 0 : POLLNVAL;
    if (is_pollable(call, entry.fd)) {
      OpenFile& file = *files_of(call).at(entry.fd).file;
      int ready = file.ready();
      ready |= ((ready & POLLIN) != 0 ? POLLRDNORM : 0) | ((ready & POLLOUT) != 0 ? POLLWRNORM : 0);
      entry.revents = static_cast<short>(ready & (entry.events | POLLERR | POLLHUP));
      file.watch(call.thread);
    }
    count += entry.revents != 0 ? 1 : 0;
  }
  return count;
}

// `report` looks at the descriptors and returns the result, which it stores if it is `final` or not
// 0.
std::int64_t wait_for(Call& call, Address timeout,
                      const std::function<std::int64_t(Call&, bool final)>& report, Address mask,
                      Bytes mask_size) {
  const Cycle deadline = timeout == 0 ? never : deadline_after(call, timeout);
  if (mask != 0) mask_during_call(call, mask, mask_size);
  return call.wait({.state = Thread::State::file,
                    .attempt =
                        [=](Call& again) {
                          const std::int64_t count = report(again, again.now() >= deadline);
                          return count != 0 ? Wait::Result(count) : std::nullopt;
                        },
                    .deadline = deadline,
                    .finish =
                        [=](Call& again, std::int64_t /*result*/) {
                          if (again.allowed(timeout, sizeof(Timespec), Access::write) ==
                              sizeof(Timespec))
                            again.put(timeout, time_until(again, deadline));
                        }});
}

std::int64_t sys_ppoll(Call& call) {
  if (call.arg[1] > call.process.limit(RLIMIT_NOFILE).soft) return -EINVAL;
  std::vector<pollfd> entries(call.arg[1]);
  call.read(call.arg[0], std::as_writable_bytes(std::span(entries)));
  const auto report = [entries](Call& again, bool final) mutable {
    const std::int64_t count = look(again, entries);
    if (count != 0 || final) again.write(again.arg[0], std::as_bytes(std::span(entries)));
    return count;
  };
  return wait_for(call, call.arg[2], report, call.arg[3], call.arg[4]);
}

// Its three sets are for reading, writing and exceptions.
std::int64_t sys_pselect6(Call& call) {
  using Set = std::vector<std::uint64_t>;
  static constexpr std::array<short, 3> events{POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR,
                                               POLLPRI};
  if (call.integer(0) < 0) return -EINVAL;
  const int count = static_cast<int>(
      std::min<std::uint64_t>(call.integer(0), call.process.limit(RLIMIT_NOFILE).hard));
  std::array<std::vector<pollfd>, 3> entries;
  for (std::size_t kind = 0; kind < entries.size(); ++kind) {
    Set set(divide_up(count, 64));
    if (call.arg[1 + kind] != 0)
      call.read(call.arg[1 + kind], std::as_writable_bytes(std::span(set)));
    for (int number = 0; number < count; ++number) {
      if ((set[number / 64] >> number % 64 & 1) == 0) continue;
      if (!files_of(call).is_open(number)) return -EBADF;
      entries[kind].push_back({number, events[kind], 0});
    }
  }
  const auto report = [entries, count](Call& again, bool final) mutable {
    std::array<Set, 3> sets;
    std::int64_t found = 0;
    for (std::size_t kind = 0; kind < sets.size(); ++kind) {
      sets[kind].resize(divide_up(count, 64));
      look(again, entries[kind]);
      for (const pollfd& entry : entries[kind]) {
        if ((entry.revents & entry.events) == 0) continue;
        sets[kind][entry.fd / 64] |= std::uint64_t{1} << entry.fd % 64;
        ++found;
      }
    }
    for (std::size_t kind = 0; kind < sets.size() && (found != 0 || final); ++kind) {
      if (again.arg[1 + kind] != 0)
        again.write(again.arg[1 + kind], std::as_bytes(std::span(sets[kind])));
    }
    return found;
  };
  using Mask = std::array<std::uint64_t, 2>;
  const auto [mask, mask_size] = call.arg[5] != 0 ? call.get<Mask>(call.arg[5]) : Mask{};
  return wait_for(call, call.arg[4], report, mask, mask_size);
}

}  // namespace

std::span<const Syscall> polling_calls() {
  static constexpr auto calls =
      std::to_array<Syscall>({{"ppoll", sys_ppoll}, {"pselect6", sys_pselect6}});
  return calls;
}

}  // namespace farside
