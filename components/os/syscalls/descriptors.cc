// Calls on descriptors, besides reading and writing.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstring>

#include "components/base/text.h"
#include "components/os/files/pipe.h"
#include "components/os/syscalls/file_calls.h"

namespace farside {
namespace {

std::int64_t sys_close(Call& call) {
  files_of(call).close(call.integer(0));
  return 0;
}

std::int64_t sys_dup(Call& call) { return files_of(call).add({file_at(call, 0)}); }

std::int64_t sys_dup3(Call& call) {
  if (call.integer(0) == call.integer(1) || (call.integer(2) & ~open_flag::close_on_exec) != 0)
    return -EINVAL;
  files_of(call).replace(call.integer(1), {file_at(call, 0), call.integer(2) != 0});
  return call.integer(1);
}

std::int64_t sys_pipe2(Call& call) {
  Files& files = files_of(call);
  if ((call.integer(1) & ~(open_flag::close_on_exec | open_flag::non_blocking)) != 0)
    return -EINVAL;
  const InodePtr inode = files.system.make(S_IFIFO | 0600, Home::kernel);
  const auto pipe = std::make_shared<PipeEnd::Pipe>(PipeEnd::Pipe{call.process.scheduler});
  std::vector<int> ends;
  try {
    for (const int access : {0, open_flag::write_only}) {
      ends.push_back(
          files.add({std::make_shared<PipeEnd>(
                         inode, access | (call.integer(1) & open_flag::non_blocking), pipe),
                     (call.integer(1) & open_flag::close_on_exec) != 0}));
    }
    call.write(call.arg[0], std::as_bytes(std::span(ends)));
  } catch (const Errno&) {
    for (const int end : ends) files.close(end);
    throw;
  }
  return 0;
}

// A process's locks never exclude the process itself, and only a shared file has other users.
std::int64_t take_lock(Call& call) {
  if (file_at(call, 0)->inode->home != Home::shared || call.process.params.nodes == 1) return 0;
  return call.unsupported("locking a file that nodes share", ENOLCK);
}

std::int64_t sys_fcntl(Call& call) {
  constexpr int changeable = open_flag::append | open_flag::non_blocking;
  Files::Descriptor& descriptor = files_of(call).at(call.integer(0));
  OpenFile& file = *descriptor.file;
  switch (call.integer(1)) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
      if (call.integer(2) < 0) return -EINVAL;
      return files_of(call).add({descriptor.file, call.integer(1) != F_DUPFD}, call.integer(2));
    case F_GETFD:
      return descriptor.close_on_exec ? FD_CLOEXEC : 0;
    case F_SETFD:
      descriptor.close_on_exec = (call.integer(2) & FD_CLOEXEC) != 0;
      return 0;
    case F_GETFL:
      return file.flags;
    case F_SETFL:
      file.flags = (file.flags & ~changeable) | (call.integer(2) & changeable);
      return 0;
    case F_GETLK:
      call.put<std::int16_t>(call.arg[2], F_UNLCK);
      [[fallthrough]];
    case F_SETLK:
    case F_SETLKW:
      return take_lock(call);
    case F_GETPIPE_SZ:
      return S_ISFIFO(file.inode->mode) ? static_cast<std::int64_t>(PipeEnd::capacity) : -EBADF;
    default:
      return call.unsupported(concat("fcntl command ", call.integer(1)), EINVAL);
  }
}

std::int64_t sys_ioctl(Call& call) {
  OpenFile& file = *file_at(call, 0);
  if (call.integer(1) == TIOCGWINSZ && file.inode->device >> 8 == Device::terminal_major) {
    call.put(call.arg[2], winsize{24, 80, 0, 0});  // musl flushes each line if this succeeds.
  } else if (call.integer(1) == FIONREAD) {
    const Bytes passed = file.seeks() ? std::min(file.position, file.size()) : 0;
    call.put(call.arg[2], static_cast<int>(file.size() - passed));
  } else {
    return -ENOTTY;
  }
  return 0;
}

std::int64_t sys_lseek(Call& call) {
  OpenFile& file = *file_at(call, 0);
  const int whence = call.integer(2);
  if (!file.seeks()) return -ESPIPE;
  if (whence < SEEK_SET || whence > SEEK_HOLE) return -EINVAL;
  if (whence >= SEEK_DATA && call.arg[1] >= file.size()) return -ENXIO;
  const Bytes base = whence == SEEK_CUR ? file.position : whence == SEEK_END ? file.size() : 0;
  const auto target =
      static_cast<std::int64_t>(whence == SEEK_HOLE ? file.size() : base + call.arg[1]);
  if (target < 0) return -EINVAL;
  file.position = target;
  return target;
}

std::int64_t sys_getdents64(Call& call) {
  struct [[gnu::packed]] Entry {
    std::uint64_t inode, next;
    std::uint16_t size;
    std::uint8_t type;
  };
  OpenFile& file = *file_at(call, 0);
  if (!file.inode->is_folder()) return -ENOTDIR;
  if (file.position == 0) file.listing = files_of(call).system.list(file.inode);
  std::vector<std::byte> bytes;
  Bytes next = file.position;
  for (; next < file.listing.size(); ++next) {
    const auto& [name, inode] = file.listing[next];
    const Entry entry{inode->number, next + 1,
                      static_cast<std::uint16_t>(align_up(sizeof(Entry) + name.size() + 1, 8)),
                      static_cast<std::uint8_t>(inode->mode >> 12)};
    const Bytes start = bytes.size();
    if (start + entry.size > static_cast<std::uint32_t>(call.arg[2])) break;
    bytes.resize(start + entry.size);
    std::memcpy(&bytes[start], &entry, sizeof entry);
    std::memcpy(&bytes[start + sizeof entry], name.data(), name.size());
  }
  if (bytes.empty() && next < file.listing.size()) return -EINVAL;
  call.write(call.arg[1], bytes);
  file.position = next;
  return std::ssize(bytes);
}

std::int64_t resize(Call& call, Bytes size) {
  const OpenFile& file = *file_at(call, 0);
  if (!file.may_write() || !file.inode->contents) return -EINVAL;
  file.inode->contents->resize(size);
  mark_modified(call, *file.inode);
  return 0;
}

std::int64_t sys_fallocate(Call& call) {
  if (call.integer(1) != 0) return call.unsupported("fallocate with a mode", EOPNOTSUPP);
  return resize(call, std::max(file_at(call, 0)->size(), size_at(call, 2) + size_at(call, 3)));
}

std::int64_t sys_fsync(Call& call) {
  const Inode& inode = *file_at(call, 0)->inode;
  if (inode.contents) inode.contents->write_back();
  return inode.contents || inode.is_folder() ? 0 : -EINVAL;
}

}  // namespace

std::span<const Syscall> descriptor_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"close", sys_close},
      {"dup", sys_dup},
      {"dup3", sys_dup3},
      {"pipe2", sys_pipe2},
      {"fcntl", sys_fcntl},
      {"flock", take_lock},
      {"ioctl", sys_ioctl},
      {"lseek", sys_lseek},
      {"getdents64", sys_getdents64},
      {"ftruncate", [](Call& call) { return resize(call, size_at(call, 1)); }},
      {"fallocate", sys_fallocate},
      {"fsync", sys_fsync},
      {"fdatasync", sys_fsync},
      // Advice, which Linux too may ignore.
      {"fadvise64",
       [](Call& call) -> std::int64_t { return file_at(call, 0)->seeks() ? 0 : -ESPIPE; }},
  });
  return calls;
}

}  // namespace farside
