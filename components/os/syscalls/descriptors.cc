// Calls on descriptors, besides reading and writing.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <bit>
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

std::int64_t sys_dup(Call& call) { return files_of(call).add({any_file_at(call, 0)}); }

std::int64_t sys_dup3(Call& call) {
  if (call.integer(0) == call.integer(1) || (call.integer(2) & ~open_flag::close_on_exec) != 0)
    return -EINVAL;
  files_of(call).replace(call.integer(1), {any_file_at(call, 0), call.integer(2) != 0});
  return call.integer(1);
}

std::int64_t refuse_packets(Call& call) {
  return call.unsupported("a pipe of packets (O_DIRECT)", EINVAL);
}

std::int64_t sys_pipe2(Call& call) {
  Files& files = files_of(call);
  const int flags =
      call.flags(1, open_flag::close_on_exec | open_flag::non_blocking | open_flag::direct);
  if ((flags & open_flag::direct) != 0) return refuse_packets(call);
  const InodePtr inode = files.system.make(S_IFIFO | 0600, Home::kernel);
  const auto pipe = std::make_shared<PipeEnd::Pipe>(PipeEnd::Pipe{call.process.scheduler});
  std::vector<int> ends;
  try {
    for (const int access : {0, open_flag::write_only}) {
      ends.push_back(files.add(
          {std::make_shared<PipeEnd>(inode, access | (flags & open_flag::non_blocking), pipe),
           (flags & open_flag::close_on_exec) != 0}));
    }
    call.write(call.arg[0], std::as_bytes(std::span(ends)));
  } catch (const Errno&) {
    for (const int end : ends) files.close(end);
    throw;
  }
  return 0;
}

std::int64_t size_pipe(const Call& call, OpenFile& file) {
  constexpr Bytes largest = 1 << 20;  // Linux's default fs.pipe-max-size.
  if (!S_ISFIFO(file.inode->mode)) return -EBADF;
  PipeEnd::Pipe& pipe = dynamic_cast<PipeEnd&>(file).pipe();
  if (call.integer(1) == F_SETPIPE_SZ) {
    if (call.integer(2) < 0) return -EINVAL;
    const Bytes wanted = std::bit_ceil(std::max<Bytes>(call.integer(2), page_size));
    if (wanted > largest) return -EPERM;
    if (wanted < pipe.bytes.size()) return -EBUSY;
    pipe.capacity = wanted;
    pipe.watchers.wake();
  }
  return static_cast<std::int64_t>(pipe.capacity);
}

std::int64_t sys_fcntl(Call& call) {
  using namespace open_flag;
  constexpr int changeable = append | non_blocking | direct | no_access_time;
  Files::Descriptor& descriptor = files_of(call).at(call.integer(0));
  OpenFile& file = *descriptor.file;
  switch (call.integer(1)) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
      if (static_cast<std::uint32_t>(call.arg[2]) >= call.process.limit(RLIMIT_NOFILE).soft)
        return -EINVAL;
      return files_of(call).add({descriptor.file, call.integer(1) != F_DUPFD}, call.integer(2));
    case F_GETFD:
      return descriptor.close_on_exec ? FD_CLOEXEC : 0;
    case F_SETFD:
      descriptor.close_on_exec = (call.integer(2) & FD_CLOEXEC) != 0;
      return 0;
    case F_GETFL:
      return file.flags;
    case F_SETFL:
      if (S_ISFIFO(file_at(call, 0)->inode->mode) && (call.integer(2) & direct) != 0)
        return refuse_packets(call);
      file.flags = (file.flags & ~changeable) | (call.integer(2) & changeable);
      return 0;
    case F_GETLK:
    case F_SETLK:
    case F_SETLKW:
    case F_OFD_GETLK:
    case F_OFD_SETLK:
    case F_OFD_SETLKW:
      return lock_records(call);
    case F_GETPIPE_SZ:
    case F_SETPIPE_SZ:
      return size_pipe(call, *file_at(call, 0));
    default:
      return call.unsupported(concat("fcntl command ", call.integer(1)), EINVAL);
  }
}

std::int64_t sys_ioctl(Call& call) {
  OpenFile& file = *file_at(call, 0);
  if (call.integer(1) == TIOCGWINSZ && file.inode->device >> 8 == Device::terminal_major) {
    call.put(call.arg[2], winsize{24, 80, 0, 0});  // musl flushes each line if this succeeds.
  } else if (call.integer(1) == FIOCLEX || call.integer(1) == FIONCLEX) {
    files_of(call).at(call.integer(0)).close_on_exec = call.integer(1) == FIOCLEX;
  } else if (call.integer(1) == FIONBIO) {
    const int wanted = call.get<int>(call.arg[2]) != 0 ? open_flag::non_blocking : 0;
    file.flags = (file.flags & ~open_flag::non_blocking) | wanted;
  } else if (call.integer(1) == FIONREAD && (S_ISREG(file.inode->mode) || !file.seeks())) {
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
  if (whence < SEEK_SET || whence > SEEK_HOLE) return -EINVAL;
  if (!file.seeks()) return -ESPIPE;
  if (S_ISCHR(file.inode->mode)) return 0;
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
  if (file.inode->links == 0) return -ENOENT;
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

std::int64_t sys_ftruncate(Call& call) {
  const Bytes size = size_at(call, 1);
  const OpenFile& file = *file_at(call, 0);
  if (!file.may_write() || !file.inode->contents) return -EINVAL;
  resize_file(call, *file.inode, size);
  return 0;
}

// There is no disk, so there is no space to reserve or to give back.
std::int64_t sys_fallocate(Call& call) {
  constexpr int keep_size = 1, punch_hole = 2, zero_range = 16;
  const OpenFile& file = *file_at(call, 0);
  Inode& inode = *file.inode;
  const int mode = call.integer(1);
  const Bytes offset = size_at(call, 2), size = size_at(call, 3);
  if (size == 0) return -EINVAL;
  if (mode == punch_hole) return -EOPNOTSUPP;
  if (mode != (punch_hole | keep_size) && (mode & ~(zero_range | keep_size)) != 0)
    return call.unsupported(concat("fallocate with the mode ", mode), EOPNOTSUPP);
  if (!file.may_write()) return -EBADF;
  if (!inode.contents) return S_ISFIFO(inode.mode) ? -ESPIPE : -ENODEV;
  if (offset + size > largest_offset) return -EFBIG;
  if ((mode & keep_size) == 0 && offset + size > inode.contents->size())
    resize_file(call, inode, offset + size);
  if ((mode & ~keep_size) != 0) {
    inode.contents->zero(offset, size);
    mark_modified(call, inode);
  }
  return 0;
}

// Advice, which Linux too may ignore.
std::int64_t sys_fadvise64(Call& call) {
  if (S_ISFIFO(file_at(call, 0)->inode->mode)) return -ESPIPE;
  size_at(call, 2);
  return call.integer(3) < POSIX_FADV_NORMAL || call.integer(3) > POSIX_FADV_NOREUSE ? -EINVAL : 0;
}

std::int64_t sys_fsync(Call& call) {
  const Inode& inode = *file_at(call, 0)->inode;
  if (inode.contents) inode.contents->write_back();
  return inode.contents || inode.is_folder() ? 0 : -EINVAL;
}

}  // namespace

Bytes fit_file_size(Call& call, Bytes offset, Bytes size) {
  const Bytes limit = call.process.limit(RLIMIT_FSIZE).soft;
  if (offset < limit) return std::min(size, limit - offset);
  call.raise(SIGXFSZ);
  throw Errno{EFBIG};
}

void resize_file(Call& call, Inode& inode, Bytes size) {
  if (size > inode.contents->size()) fit_file_size(call, size - 1, 1);
  inode.contents->resize(size);
  mark_modified(call, inode);
}

std::span<const Syscall> descriptor_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"close", sys_close},
      {"dup", sys_dup},
      {"dup3", sys_dup3},
      {"pipe2", sys_pipe2},
      {"fcntl", sys_fcntl},
      {"ioctl", sys_ioctl},
      {"lseek", sys_lseek},
      {"getdents64", sys_getdents64},
      {"ftruncate", sys_ftruncate},
      {"fallocate", sys_fallocate},
      {"fsync", sys_fsync},
      {"fdatasync", sys_fsync},
      {"fadvise64", sys_fadvise64},
  });
  return calls;
}

}  // namespace farside
