// The OS's frame allocator: a buddy system of 4 KiB to 2 MiB blocks. It takes the lowest block of
// the smallest size that serves. Frame 0 is never handed out.
#pragma once

#include <array>
#include <optional>
#include <set>

#include "components/base/units.h"

namespace farside {

class BuddyAllocator {
 public:
  static constexpr unsigned huge_order = 9;

  // `fragmented_percent` of the 2 MiB blocks start with one random frame taken for good.
  BuddyAllocator(Bytes memory, std::uint64_t fragmented_percent, std::uint64_t seed);

  // A block of 2^order frames, or nothing if there is none.
  std::optional<Address> allocate(unsigned order);
  void release(Address block, unsigned order);
  Bytes free_bytes() const { return free_bytes_; }
  Bytes used_bytes() const { return usable_bytes_ - free_bytes_; }
  // The most that has been handed out at once.
  Bytes peak_bytes() const { return peak_bytes_; }

 private:
  static Bytes size_of(unsigned order) { return page_size << order; }
  // Frees all of an unlisted block except the `kept_order` block at `kept`.
  void split(Address kept, unsigned kept_order, unsigned order);

  std::array<std::set<Address>, huge_order + 1> free_;
  Address untouched_;  // From here to the end, 2 MiB blocks are free but not listed.
  Address end_;
  Bytes free_bytes_;
  Bytes usable_bytes_ = 0, peak_bytes_ = 0;
};

}  // namespace farside
