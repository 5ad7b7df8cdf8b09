// The advisory locks on one file. Those of flock and those of fcntl never meet each other.
#pragma once

#include <vector>

#include "components/base/units.h"
#include "components/os/files/watchers.h"

namespace farside {

class OpenFile;

class FileLocks {
 public:
  struct Lock {
    enum class Mode : std::uint8_t { shared, exclusive, none };  // As fcntl numbers them.

    const OpenFile* owner;  // Null for the process.
    bool of_flock;
    Mode mode;
    Bytes begin = 0, end = never;
  };

  std::size_t count() const { return locks_.size(); }
  // A lock of another owner that stands in the way, or null.
  const Lock* conflict(const Lock& wanted) const;
  // Replaces what the owner holds in the range.
  void set(Lock lock);
  void release(const OpenFile* owner);

  Watchers watchers;

 private:
  std::vector<Lock> locks_;
};

}  // namespace farside
