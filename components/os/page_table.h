// The process's Sv39 tables, kept in guest memory. Every write and every zeroed table is billed.
#pragma once

#include <functional>

#include "components/base/kernel.h"
#include "components/os/buddy_allocator.h"

namespace farside {

// The node has no free frame.
struct OutOfMemory {};

class PageTable {
 public:
  // In the bits left to software: a resident page that the program has made inaccessible.
  static constexpr sv39::Entry parked = 1 << 8;

  struct Leaf {
    Address address;
    int level;
    sv39::Entry entry;
  };

  PageTable(AddressSpace& space, BuddyAllocator& frames);

  static sv39::Entry leaf_for(Address frame, sv39::Entry permissions) {
    if (permissions == 0) return sv39::pointing_at(frame) | parked;
    return sv39::pointing_at(frame) | permissions | sv39::valid | sv39::user | sv39::accessed |
           sv39::dirty;
  }

  // These three throw OutOfMemory if a table is needed and there is no frame for it.
  // A zeroed block of 2^order frames.
  Address zeroed_frames(unsigned order, Bill& bill);
  void set(Address address, int level, sv39::Entry entry, Bill& bill);
  // Turns a 2 MiB page around `address` into 4 KiB pages, unless it starts there.
  void split_at(Address address, Bill& bill);

  // Replaces each resident leaf in the range with what `change` returns; zero removes it. Tables
  // that end up empty are freed. No 2 MiB page may straddle an end.
  void update(Address begin, Address end, Bill& bill,
              const std::function<sv39::Entry(const Leaf&)>& change);

 private:
  void write(Address slot, sv39::Entry entry, Bill& bill);
  void update_table(Address table, int level, Address begin, Address end, Bill& bill,
                    const std::function<sv39::Entry(const Leaf&)>& change);

  PhysicalMemory& memory_;
  BuddyAllocator& frames_;
  Address root_;
};

}  // namespace farside
