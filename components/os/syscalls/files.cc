// The standard streams. Output behaves as a terminal, so that C libraries flush each line and a
// crash keeps what was printed before it.
#include <sys/ioctl.h>

#include "components/os/syscalls/call.h"

namespace farside {
namespace {

Output& stream_of(Call& call) {
  if (call.integer(0) == 1) return call.process.standard_output;
  if (call.integer(0) == 2) return call.process.standard_error;
  throw Errno{EBADF};
}

std::int64_t copy_out(Call& call, Address address, Bytes size) {
  Output& stream = stream_of(call);
  for (Bytes done = 0; done < size;) {
    std::string part(std::min(size - done, page_size), '\0');
    call.read(address + done, std::as_writable_bytes(std::span(part)));
    call.process.write(stream, part, call.core);
    done += part.size();
  }
  return static_cast<std::int64_t>(size);
}

std::int64_t sys_write(Call& call) { return copy_out(call, call.arg[1], call.arg[2]); }

std::int64_t sys_writev(Call& call) {
  constexpr std::uint64_t most_parts = 1024;
  if (call.arg[2] > most_parts) return -EINVAL;
  std::int64_t written = 0;
  for (std::uint64_t index = 0; index < call.arg[2]; ++index) {
    const auto [address, size] = call.get<std::array<std::uint64_t, 2>>(call.arg[1] + 16 * index);
    written += copy_out(call, address, size);
  }
  return written;
}

std::int64_t sys_ioctl(Call& call) {
  stream_of(call);
  if (call.integer(1) != TIOCGWINSZ) return -ENOTTY;
  call.put(call.arg[2], winsize{24, 80, 0, 0});
  return 0;
}

}  // namespace

std::span<const Syscall> file_calls() {
  static constexpr auto calls =
      std::to_array<Syscall>({{"ioctl", sys_ioctl}, {"write", sys_write}, {"writev", sys_writev}});
  return calls;
}

}  // namespace farside
