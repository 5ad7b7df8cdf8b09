// A file's status, permissions and times. Of the host's, only the type, permissions and size show.
#include <unistd.h>

#include "components/os/syscalls/file_calls.h"
#include "components/os/vdso/clocks.h"

namespace farside {
namespace {

constexpr std::int64_t billion = 1'000'000'000;

// Laid out as the guest's struct stat.
struct Status {
  std::uint64_t file_system, inode;
  std::uint32_t mode, links, user, group;
  std::uint64_t device, unused, size, block_size, blocks;
  Timespec accessed, modified, changed;
  std::uint64_t reserved;
};
static_assert(sizeof(Status) == 128);

Timespec calendar_time(std::int64_t nanoseconds) {
  const std::int64_t part = (nanoseconds % billion + billion) % billion;
  return {CALENDAR_START + (nanoseconds - part) / billion, part};
}

Status status_of(const Inode& inode, OpenFile* file) {
  const Bytes size = inode.is_folder()                        ? page_size
                     : file != nullptr && S_ISREG(inode.mode) ? file->size()
                     : inode.contents                         ? inode.contents->size()
                                                              : inode.target.size();
  const Timespec modified = calendar_time(inode.modified);
  return {1,
          inode.number,
          inode.mode,
          inode.links,
          Process::user,
          Process::user,
          inode.device,
          0,
          size,
          page_size,
          align_up(size, page_size) / 512,
          calendar_time(inode.accessed),
          modified,
          modified};
}

constexpr int lookup_flags = at_no_follow | at_empty_path;
constexpr int sync_flags = 0x6000;  // Whether to ask a network's server, which there is not.

Status status_at(Call& call, std::size_t flags_index) {
  constexpr int no_mounting = 0x800;
  const int flags = call.flags(flags_index, lookup_flags | sync_flags | no_mounting);
  if (call.arg[1] == 0 && (flags & at_empty_path) != 0 && call.integer(0) >= 0)
    return status_of(*any_file_at(call, 0)->inode, any_file_at(call, 0).get());
  const FileSystem::Place place = place_of(call, call.integer(0), 1, flags);
  if (!place.inode) throw Errno{ENOENT};
  const bool by_descriptor = !place.folder && call.integer(0) != at_working_folder;
  return status_of(*place.inode, by_descriptor ? any_file_at(call, 0).get() : nullptr);
}

std::int64_t sys_fstat(Call& call) {
  OpenFile& file = *any_file_at(call, 0);
  call.put(call.arg[1], status_of(*file.inode, &file));
  return 0;
}

std::int64_t sys_newfstatat(Call& call) {
  call.put(call.arg[2], status_at(call, 3));
  return 0;
}

std::int64_t sys_statx(Call& call) {
  struct Extended {
    std::uint32_t mask, block_size;
    std::uint64_t attributes;
    std::uint32_t links, user, group, mode;
    std::uint64_t inode, size, blocks, attributes_mask;
    Timespec accessed, born, changed, modified;
    std::array<std::uint32_t, 4> device_numbers;
    std::array<std::uint64_t, 14> reserved;
  };
  constexpr std::uint32_t basic_fields = 0x7ff;
  if ((call.integer(2) & sync_flags) == sync_flags || call.integer(3) < 0) return -EINVAL;
  const Status status = status_at(call, 2);
  const auto device = static_cast<std::uint32_t>(status.device);
  call.put(call.arg[4], Extended{basic_fields,
                                 page_size,
                                 0,
                                 status.links,
                                 status.user,
                                 status.group,
                                 status.mode,
                                 status.inode,
                                 status.size,
                                 status.blocks,
                                 0,
                                 status.accessed,
                                 {},
                                 status.changed,
                                 status.modified,
                                 {device >> 8, device & 0xff, 0, 1}});
  return 0;
}

// Its size is os.output_limit.
std::int64_t describe_file_system(Call& call, const InodePtr& /*anywhere*/) {
  constexpr std::uint64_t overlay_magic = 0x794c7630, longest_name = 255;
  const Store& store = *files_of(call).store;
  const Bytes free = (store.limit - store.used) / page_size;
  call.put(call.arg[1],
           std::array<std::uint64_t, 15>{overlay_magic, page_size, store.limit / page_size, free,
                                         free, 0, 0, 0, longest_name, page_size});
  return 0;
}

std::int64_t check_access(Call& call, int flags) {
  const int wanted = call.flags(2, R_OK | W_OK | X_OK);
  return (wanted & ~(inode_of(call, call.integer(0), 1, flags)->mode >> 6)) == 0 ? 0 : -EACCES;
}

std::int64_t sys_faccessat2(Call& call) {
  constexpr int as_effective_user = 0x200;
  return check_access(call, call.flags(3, lookup_flags | as_effective_user));
}

std::int64_t sys_fchmod(Call& call) {
  files_of(call).system.set_permissions(*file_at(call, 0)->inode, call.integer(1));
  return 0;
}

std::int64_t sys_fchmodat(Call& call) {
  files_of(call).system.set_permissions(*inode_of(call, call.integer(0), 1, 0), call.integer(2));
  return 0;
}

// There is one user, who cannot give a file away.
std::int64_t keep_owner(const Call& call, const InodePtr& /*inode*/, std::size_t first) {
  const auto same = [](int id) { return id == -1 || id == Process::user; };
  return same(call.integer(first)) && same(call.integer(first + 1)) ? 0 : -EPERM;
}

std::int64_t sys_utimensat(Call& call) {
  using Times = std::array<Timespec, 2>;
  const bool by_descriptor = call.arg[1] == 0 && call.integer(0) != at_working_folder;
  const int flags = call.flags(3, by_descriptor ? 0 : lookup_flags);
  const InodePtr inode =
      by_descriptor ? file_at(call, 0)->inode : inode_of(call, call.integer(0), 1, flags);
  const auto convert = [&](Timespec time, std::int64_t old) -> std::int64_t {
    if (time.nanoseconds == UTIME_OMIT) return old;
    if (time.nanoseconds == UTIME_NOW) return call.process.node.clock.nanoseconds(call.now());
    if (time.nanoseconds < 0 || time.nanoseconds >= billion) throw Errno{EINVAL};
    return (std::clamp(time.seconds, -7 * billion, 10 * billion) - CALENDAR_START) * billion +
           time.nanoseconds;
  };
  const Times times =
      call.arg[2] == 0 ? Times{{{0, UTIME_NOW}, {0, UTIME_NOW}}} : call.get<Times>(call.arg[2]);
  std::tie(inode->accessed, inode->modified) =
      std::pair(convert(times[0], inode->accessed), convert(times[1], inode->modified));
  return 0;
}

}  // namespace

std::span<const Syscall> attribute_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"fstat", sys_fstat},
      {"newfstatat", sys_newfstatat},
      {"statx", sys_statx},
      {"statfs",
       [](Call& call) {
         return describe_file_system(call, inode_of(call, at_working_folder, 0, 0));
       }},
      {"fstatfs",
       [](Call& call) { return describe_file_system(call, any_file_at(call, 0)->inode); }},
      {"faccessat", [](Call& call) { return check_access(call, 0); }},
      {"faccessat2", sys_faccessat2},
      {"fchmod", sys_fchmod},
      {"fchmodat", sys_fchmodat},
      {"fchown", [](Call& call) { return keep_owner(call, file_at(call, 0)->inode, 1); }},
      {"fchownat",
       [](Call& call) {
         return keep_owner(call, inode_of(call, call.integer(0), 1, call.flags(4, lookup_flags)),
                           2);
       }},
      {"utimensat", sys_utimensat},
  });
  return calls;
}

}  // namespace farside
