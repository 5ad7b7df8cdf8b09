#include "components/os/files/file_locks.h"

#include <algorithm>
#include <utility>

namespace farside {

using Mode = FileLocks::Lock::Mode;

const FileLocks::Lock* FileLocks::conflict(const Lock& wanted) const {
  if (wanted.mode == Mode::none) return nullptr;
  const auto found = std::ranges::find_if(locks_, [&](const Lock& held) {
    return held.owner != wanted.owner && held.of_flock == wanted.of_flock &&
           held.begin < wanted.end && wanted.begin < held.end &&
           (held.mode == Mode::exclusive || wanted.mode == Mode::exclusive);
  });
  return found == locks_.end() ? nullptr : &*found;
}

void FileLocks::set(Lock lock) {
  for (const Lock& held : std::exchange(locks_, {})) {
    const auto keep = [&](Bytes begin, Bytes end) {
      if (begin < end) locks_.push_back({held.owner, held.of_flock, held.mode, begin, end});
    };
    if (held.owner != lock.owner || held.of_flock != lock.of_flock || held.end < lock.begin ||
        lock.end < held.begin) {
      keep(held.begin, held.end);
    } else if (held.mode == lock.mode) {
      lock.begin = std::min(lock.begin, held.begin);
      lock.end = std::max(lock.end, held.end);
    } else {
      keep(held.begin, lock.begin);
      keep(lock.end, held.end);
    }
  }
  if (lock.mode != Mode::none) locks_.push_back(lock);
  watchers.wake();
}

void FileLocks::release(const OpenFile* owner) {
  if (std::erase_if(locks_, [&](const Lock& held) { return held.owner == owner; }) != 0)
    watchers.wake();
}

}  // namespace farside
