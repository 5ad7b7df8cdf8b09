// What the families of calls on memory share.
#pragma once

#include <sys/resource.h>

#include "components/os/syscalls/call.h"

namespace farside {

struct Pages {
  Address begin, end;

  Bytes size() const { return end - begin; }
};

// Throws `error` for a range that leaves user space.
inline Pages pages(Address begin, Bytes size, int error) {
  if (page_offset(begin) != 0) throw Errno{EINVAL};
  if (begin > sv39::user_end || size > sv39::user_end - begin) throw Errno{error};
  return {begin, begin + align_up(size, page_size)};
}

inline Pages mapped_pages(const Call& call, Address begin, Bytes size) {
  const Pages range = pages(begin, size, ENOMEM);
  if (!call.process.memory.areas().covers(range.begin, range.end)) throw Errno{ENOMEM};
  return range;
}

inline std::vector<Area> areas_in(const Call& call, Pages range) {
  return call.process.memory.areas().parts(range.begin, range.end);
}

// For a call that could leave more areas than it found.
inline void check_area_count(const Call& call) {
  constexpr std::size_t most_areas = 65530;  // Linux's default vm.max_map_count.
  if (call.process.memory.areas().count() >= most_areas) throw Errno{ENOMEM};
}

// Throws `error` if RLIMIT_MEMLOCK leaves no room for `more` bytes.
inline void check_lockable(const Call& call, Bytes more, int error) {
  const Bytes limit = call.process.limit(RLIMIT_MEMLOCK).soft;
  if (limit == 0) throw Errno{EPERM};
  if (call.process.memory.areas().totals().locked + more > limit) throw Errno{error};
}

}  // namespace farside
