// Opening, making, moving and removing files by name.
#include <unistd.h>

#include "components/os/syscalls/file_calls.h"

namespace farside {
namespace {

using Place = FileSystem::Place;

constexpr std::size_t longest_path = 4095;

InodePtr folder_of(const Call& call, int descriptor) {
  Files& files = files_of(call);
  return descriptor == at_working_folder ? files.system.working_folder()
                                         : files.at(descriptor).file->inode;
}

Place existing(Place place) {
  if (!place.inode) throw Errno{ENOENT};
  return place;
}

InodePtr create(Call& call, const Place& place, std::uint32_t type, std::uint32_t permissions,
                const std::string& target = {}) {
  Files& files = files_of(call);
  const std::uint32_t mask = type == S_IFLNK ? 0 : files.creation_mask;
  InodePtr inode = files.system.create(place, type | (permissions & ALLPERMS & ~mask), target);
  mark_modified(call, *inode);
  mark_modified(call, *place.folder);
  return inode;
}

InodePtr unnamed_file(Call& call, std::uint32_t permissions) {
  InodePtr inode = files_of(call).system.make(S_IFREG | (permissions & ALLPERMS), Home::node);
  inode->links = 0;
  return inode;
}

void check_openable(const Inode& inode, bool reading, bool writing) {
  if (inode.is_link()) throw Errno{ELOOP};
  if (inode.is_folder() && writing) throw Errno{EISDIR};
  if (!inode.is_folder() && !inode.contents && !inode.open)
    throw Errno{ENXIO};  // A host's device or pipe.
  if (!inode.permits((reading ? S_IRUSR : 0) | (writing ? S_IWUSR : 0))) throw Errno{EACCES};
  if (!inode.contents || inode.contents->home() == Home::node) return;
  checked(
      access(inode.host_path.c_str(), writing && inode.home == Home::shared ? R_OK | W_OK : R_OK));
}

InodePtr find_or_create(Call& call, int flags) {
  const auto has = [flags](int wanted) { return (flags & wanted) == wanted; };
  const bool must_create = has(open_flag::create | open_flag::exclusive);
  const int lookup = has(open_flag::no_follow) || must_create ? at_no_follow : 0;
  Place place = place_of(call, call.integer(0), 1, lookup);
  if (has(open_flag::create) && (must_create || !place.inode)) {
    try {
      return create(call, place, S_IFREG, call.integer(3));
    } catch (const std::system_error& error) {  // Another host thread's node may have been first.
      if (must_create || error.code() != std::errc::file_exists) throw;
      place = place_of(call, call.integer(0), 1, lookup);
    }
  }
  InodePtr inode = existing(place).inode;
  if (has(open_flag::folder) && !inode->is_folder()) throw Errno{ENOTDIR};
  if (has(open_flag::create) && inode->is_folder()) throw Errno{EISDIR};
  if (has(open_flag::unnamed)) {
    if (inode->home == Home::kernel || !inode->permits(S_IWUSR | S_IXUSR)) throw Errno{EACCES};
    inode = unnamed_file(call, call.integer(3) & ~files_of(call).creation_mask);
    inode->may_gain_name = !has(open_flag::exclusive);
    return inode;
  }
  if (has(open_flag::path_only)) return inode;
  check_openable(*inode, (flags & open_flag::access) != open_flag::write_only,
                 (flags & (open_flag::access | open_flag::truncate)) != 0);
  if (has(open_flag::truncate) && inode->contents) resize_file(call, *inode, 0);
  return inode;
}

std::int64_t sys_openat(Call& call) {
  using namespace open_flag;
  int flags = call.integer(2) | large_file;
  if ((flags & path_only) != 0) flags &= path_only | folder | no_follow | close_on_exec;
  if ((flags & open_flag::sync) != 0) flags |= data_sync;
  if ((flags & open_flag::create) != 0 && (flags & folder) != 0) return -EINVAL;
  if ((flags & unnamed) != 0 && ((flags & folder) == 0 || (flags & open_flag::access) == 0))
    return -EINVAL;
  const int number = files_of(call).free_number();  // Before any file is made or emptied.
  const InodePtr inode = find_or_create(call, flags);
  const auto file = inode->open ? inode->open() : std::make_shared<OpenFile>(inode);
  constexpr int lasting = open_flag::access | append | non_blocking | data_sync | direct |
                          large_file | folder | no_follow | no_access_time | open_flag::sync |
                          path_only | unnamed;
  // /dev/stdout and its kin give a file that is already open.
  if (file->inode == inode) file->flags = flags & lasting;
  return files_of(call).add({file, (flags & close_on_exec) != 0}, number);
}

std::int64_t sys_memfd_create(Call& call) {
  constexpr int close_on_exec = 1, sealable = 2, huge = 4, not_executable = 8, executable = 16;
  constexpr std::size_t longest_name = 249;
  if ((call.integer(1) & huge) != 0)
    return call.unsupported("memfd_create with MFD_HUGETLB", EINVAL);
  const int flags = call.flags(1, close_on_exec | sealable | not_executable | executable);
  if (flags >= (not_executable | executable)) return -EINVAL;
  try {
    call.read_text(call.arg[0], longest_name);
  } catch (const Errno& error) {
    return error.code == ENAMETOOLONG ? -EINVAL : -error.code;
  }
  const InodePtr inode =
      unnamed_file(call, (flags & not_executable) != 0 ? DEFFILEMODE : ACCESSPERMS);
  return files_of(call).add(
      {std::make_shared<OpenFile>(inode, open_flag::read_write | open_flag::large_file),
       (flags & close_on_exec) != 0});
}

std::int64_t sys_truncate(Call& call) {
  const Bytes size = size_at(call, 1);
  const InodePtr inode = inode_of(call, at_working_folder, 0, 0);
  check_openable(*inode, false, true);
  if (!inode->contents) return -EINVAL;
  resize_file(call, *inode, size);
  return 0;
}

std::int64_t sys_mkdirat(Call& call) {
  create(call, place_of(call, call.integer(0), 1, at_no_follow), S_IFDIR,
         call.integer(2) & (ACCESSPERMS | S_ISVTX));
  return 0;
}

std::int64_t sys_symlinkat(Call& call) {
  const std::string target = call.read_text(call.arg[0], longest_path);
  if (target.empty()) return -ENOENT;
  create(call, place_of(call, call.integer(1), 2, at_no_follow), S_IFLNK, ACCESSPERMS, target);
  return 0;
}

std::int64_t sys_linkat(Call& call) {
  constexpr int follow = 0x400;
  const int given = call.flags(4, follow | at_empty_path);
  const int flags = ((given & follow) != 0 ? 0 : at_no_follow) | (given & at_empty_path);
  const InodePtr inode = inode_of(call, call.integer(0), 1, flags);
  files_of(call).system.link(inode, place_of(call, call.integer(2), 3, at_no_follow));
  return 0;
}

std::int64_t sys_unlinkat(Call& call) {
  constexpr int remove_folder = 0x200;
  const bool of_folder = call.flags(2, remove_folder) != 0;
  const Place place = existing(place_of(call, call.integer(0), 1, at_no_follow));
  if (place.inode->is_folder() != of_folder) return place.inode->is_folder() ? -EISDIR : -ENOTDIR;
  files_of(call).system.remove(place);
  mark_modified(call, *place.folder);
  return 0;
}

std::int64_t sys_renameat2(Call& call) {
  constexpr int no_replace = 1;
  if ((call.integer(4) & ~no_replace) != 0)
    return call.unsupported("renameat2 with these flags", EINVAL);
  const Place from = existing(place_of(call, call.integer(0), 1, at_no_follow));
  const Place to = place_of(call, call.integer(2), 3, at_no_follow);
  if (to.inode && call.integer(4) == no_replace) return -EEXIST;
  files_of(call).system.rename(from, to);
  mark_modified(call, *from.folder);
  mark_modified(call, *to.folder);
  return 0;
}

std::int64_t sys_readlinkat(Call& call) {
  if (call.integer(3) <= 0) return -EINVAL;
  const Place place = existing(place_of(call, call.integer(0), 1, at_no_follow | at_empty_path));
  const InodePtr& inode = place.inode;
  if (!inode->is_link()) return place.folder ? -EINVAL : -ENOENT;
  const std::string text = inode->target.substr(0, call.integer(3));
  call.write(call.arg[2], std::as_bytes(std::span(text)));
  return std::ssize(text);
}

std::int64_t change_folder(const Call& call, InodePtr folder) {
  if (!folder->is_folder()) return -ENOTDIR;
  if (!folder->permits(S_IXUSR)) return -EACCES;
  files_of(call).system.set_working_folder(std::move(folder));
  return 0;
}

std::int64_t sys_getcwd(Call& call) {
  const std::string path = FileSystem::path_of(files_of(call).system.working_folder()) + '\0';
  if (path.size() > call.arg[1]) return -ERANGE;
  call.write(call.arg[0], std::as_bytes(std::span(path)));
  return std::ssize(path);
}

std::int64_t sys_umask(Call& call) {
  return std::exchange(files_of(call).creation_mask, call.integer(0) & ACCESSPERMS);
}

}  // namespace

Place place_of(Call& call, int folder, std::size_t path, int flags) {
  const std::string text = call.read_text(call.arg[path], longest_path);
  if (text.empty() && (flags & at_empty_path) != 0) return {.inode = folder_of(call, folder)};
  return files_of(call).system.resolve(text.starts_with('/') ? nullptr : folder_of(call, folder),
                                       text, (flags & at_no_follow) == 0);
}

InodePtr inode_of(Call& call, int folder, std::size_t path, int flags) {
  return existing(place_of(call, folder, path, flags)).inode;
}

std::span<const Syscall> path_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"openat", sys_openat},
      {"memfd_create", sys_memfd_create},
      {"truncate", sys_truncate},
      {"mkdirat", sys_mkdirat},
      {"symlinkat", sys_symlinkat},
      {"linkat", sys_linkat},
      {"unlinkat", sys_unlinkat},
      {"renameat2", sys_renameat2},
      {"readlinkat", sys_readlinkat},
      {"chdir",
       [](Call& call) { return change_folder(call, inode_of(call, at_working_folder, 0, 0)); }},
      {"fchdir", [](Call& call) { return change_folder(call, any_file_at(call, 0)->inode); }},
      {"getcwd", sys_getcwd},
      {"umask", sys_umask},
  });
  return calls;
}

}  // namespace farside
