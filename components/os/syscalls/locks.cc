// Advisory locks: of whole files by flock, and of ranges by fcntl.
#include <fcntl.h>
#include <sys/file.h>

#include "components/os/syscalls/file_calls.h"

namespace farside {
namespace {

using Lock = FileLocks::Lock;

// Each node knows only its own locks.
void check_unshared(Call& call, const Inode& inode) {
  if (inode.home != Home::shared || call.process.params.nodes == 1) return;
  call.unsupported("locking a file that nodes share");
  throw Errno{ENOLCK};
}

std::int64_t take(Call& call, const Lock& lock, bool waits) {
  constexpr std::size_t most_locks = 4096;
  const auto attempt = [file = file_at(call, 0), lock, waits](Call& again) -> Wait::Result {
    FileLocks& locks = file->inode->locks;
    if (locks.conflict(lock) == nullptr) {
      const bool frees_all = lock.mode == Lock::Mode::none && lock.begin == 0 && lock.end == never;
      if (locks.count() >= most_locks && !frees_all) return -ENOLCK;
      locks.set(lock);
      return 0;
    }
    if (!waits) return -EAGAIN;
    locks.watchers.add(again.process.scheduler, again.thread.id);
    return std::nullopt;
  };
  return call.wait({.state = Thread::State::file, .attempt = attempt, .restarts = true});
}

std::int64_t sys_flock(Call& call) {
  const int operation = call.integer(1) & ~LOCK_NB;
  if ((operation & LOCK_MAND) != 0) return 0;  // Linux has ignored these since 5.15.
  if (operation != LOCK_SH && operation != LOCK_EX && operation != LOCK_UN) return -EINVAL;
  const OpenFile& file = *file_at(call, 0);
  if (operation != LOCK_UN && !file.may_read() && !file.may_write()) return -EBADF;
  check_unshared(call, *file.inode);
  // The old lock goes first, so that two holders who both want more do not wait for each other.
  file.inode->locks.set({&file, true, Lock::Mode::none});
  if (operation == LOCK_UN) return 0;
  return take(call,
              {&file, true, operation == LOCK_SH ? Lock::Mode::shared : Lock::Mode::exclusive},
              (call.integer(1) & LOCK_NB) == 0);
}

// Laid out as the guest's struct flock.
struct Record {
  std::int16_t mode, whence;
  std::int32_t unused;
  std::int64_t start, length;  // A length of 0 has no end, and a negative one goes back.
  std::int32_t process, padding;
};

Lock lock_for(const Record& record, OpenFile& file, const OpenFile* owner) {
  if (record.mode < F_RDLCK || record.mode > F_UNLCK || record.whence < SEEK_SET ||
      record.whence > SEEK_END)
    throw Errno{EINVAL};
  const Bytes base = record.whence == SEEK_SET   ? 0
                     : record.whence == SEEK_CUR ? file.position
                                                 : file.size();
  if (record.start > 0 && base + record.start > largest_offset) throw Errno{EOVERFLOW};
  const auto start = static_cast<std::int64_t>(base + record.start);
  if (start < 0 || start + std::min<std::int64_t>(record.length, 0) < 0) throw Errno{EINVAL};
  const Bytes from = start, to = from + record.length;
  if (record.length > 0 && to - 1 > largest_offset) throw Errno{EOVERFLOW};
  return {owner, false, static_cast<Lock::Mode>(record.mode), std::min(from, to),
          record.length == 0 ? never : std::max(from, to)};
}

}  // namespace

std::int64_t lock_records(Call& call) {
  OpenFile& file = *file_at(call, 0);
  const int command = call.integer(1);
  const bool of_process = command < F_OFD_GETLK;
  auto record = call.get<Record>(call.arg[2]);
  const Lock lock = lock_for(record, file, of_process ? nullptr : &file);
  if ((!of_process && record.process != 0) || (command == F_GETLK && record.mode == F_UNLCK))
    return -EINVAL;
  check_unshared(call, *file.inode);
  if (command != F_GETLK && command != F_OFD_GETLK) {
    if (record.mode != F_UNLCK && !(record.mode == F_RDLCK ? file.may_read() : file.may_write()))
      return -EBADF;
    return take(call, lock, command == F_SETLKW || command == F_OFD_SETLKW);
  }
  record.mode = F_UNLCK;
  if (const Lock* held = file.inode->locks.conflict(lock)) {
    record = {.mode = static_cast<std::int16_t>(held->mode),
              .start = static_cast<std::int64_t>(held->begin),
              .length = static_cast<std::int64_t>(held->end == never ? 0 : held->end - held->begin),
              .process = held->owner == nullptr ? static_cast<int>(Scheduler::first_thread) : -1};
  }
  call.put(call.arg[2], record);
  return 0;
}

std::span<const Syscall> lock_calls() {
  static constexpr auto calls = std::to_array<Syscall>({{"flock", sys_flock}});
  return calls;
}

}  // namespace farside
