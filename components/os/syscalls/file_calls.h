// What the families of calls on files share.
#pragma once

#include "components/os/files/files.h"
#include "components/os/syscalls/call.h"

namespace farside {

inline Files& files_of(const Call& call) { return *call.process.files; }

// The file whose descriptor is an argument.
inline const std::shared_ptr<OpenFile>& file_at(const Call& call, std::size_t index) {
  return files_of(call).at(call.integer(index)).file;
}

inline void mark_modified(const Call& call, Inode& inode) {
  inode.modified = static_cast<std::int64_t>(call.process.node.clock.nanoseconds(call.now()));
}

// An offset or a length, which the guest gives as a signed number.
inline Bytes size_at(const Call& call, std::size_t index) {
  if (static_cast<std::int64_t>(call.arg[index]) < 0) throw Errno{EINVAL};
  return call.arg[index];
}

inline constexpr int at_working_folder = -100, at_no_follow = 0x100, at_empty_path = 0x1000;

// The path at argument `path`, from the folder whose descriptor is `folder`.
FileSystem::Place place_of(Call& call, int folder, std::size_t path, int flags);
// The same, for a path that must exist.
InodePtr inode_of(Call& call, int folder, std::size_t path, int flags);

}  // namespace farside
