// What the families of calls on files share.
#pragma once

#include "components/os/files/files.h"
#include "components/os/syscalls/call.h"

namespace farside {

inline Files& files_of(const Call& call) { return *call.process.files; }

// The file whose descriptor is an argument, for the few calls that take one opened with O_PATH.
inline const std::shared_ptr<OpenFile>& any_file_at(const Call& call, std::size_t index) {
  return files_of(call).at(call.integer(index)).file;
}

// The same for the others.
inline const std::shared_ptr<OpenFile>& file_at(const Call& call, std::size_t index) {
  if (any_file_at(call, index)->is_path_only()) throw Errno{EBADF};
  return any_file_at(call, index);
}

inline void mark_modified(const Call& call, Inode& inode) {
  inode.modified = static_cast<std::int64_t>(call.process.node.clock.nanoseconds(call.now()));
}

// An offset or a length, which the guest gives as a signed number.
inline Bytes size_at(const Call& call, std::size_t index) {
  if (static_cast<std::int64_t>(call.arg[index]) < 0) throw Errno{EINVAL};
  return call.arg[index];
}

inline constexpr Bytes largest_offset = INT64_MAX;

// How many of `size` bytes from `offset` a regular file may hold under RLIMIT_FSIZE. If none, it
// sends SIGXFSZ and throws.
Bytes fit_file_size(Call& call, Bytes offset, Bytes size);
// Sets a regular file's length.
void resize_file(Call& call, Inode& inode, Bytes size);
// fcntl's commands on record locks.
std::int64_t lock_records(Call& call);

inline constexpr int at_working_folder = -100, at_no_follow = 0x100, at_empty_path = 0x1000;

// The path at argument `path`, from the folder whose descriptor is `folder`.
FileSystem::Place place_of(Call& call, int folder, std::size_t path, int flags);
// The same, for a path that must exist.
InodePtr inode_of(Call& call, int folder, std::size_t path, int flags);

}  // namespace farside
