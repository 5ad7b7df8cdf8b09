// The inline half of a TLB: a direct-mapped index of entries that are known to hit.
//
// It has no effect on timing. Its owner inserts an entry once it would hit and erases it when it no
// longer would; a lookup that fails here asks the owner. A hit stamps the owner's entry with the
// cycle, and replacement policies work from those stamps.
#pragma once

#include <array>
#include <cstdint>

#include "components/base/units.h"

namespace farside {

class PageFilter {
 public:
  // On a hit, stamps the entry and translates `address` in place. `reading` is 1 or 0.
  bool hit(Address& address, Address reading, Cycle now) {
    const Address number = address >> page_shift;
    const Entry& entry = entries_[number % slots];
    if ((entry.tag | reading) != 2 * number + 1) [[unlikely]] {
      return false;
    }
    *entry.last_use = now;
    address += entry.offset;
    return true;
  }

  // The stamp that hit() writes for an address that has just hit.
  Cycle* stamp_of(Address address) const {
    return entries_[(address >> page_shift) % slots].last_use;
  }

  void insert(Address address, Address translated, bool may_write, Cycle* last_use) {
    const Address number = address >> page_shift;
    entries_[number % slots] = {2 * number + (may_write ? 1 : 0), translated - address, last_use};
  }

  void erase(Address address) {
    const Address number = address >> page_shift;
    if (entries_[number % slots].tag / 2 == number) entries_[number % slots] = {};
  }

  // Erases every slot that stands for one of the owner's entries.
  void erase_all_of(const Cycle* last_use) {
    for (Entry& entry : entries_) {
      if (entry.last_use == last_use) entry = {};
    }
  }

 private:
  static constexpr std::size_t slots = 256;

  struct Entry {
    Address tag = never;  // Twice the page number, plus one if it may be written.
    Address offset = 0;
    Cycle* last_use = nullptr;
  };

  std::array<Entry, slots> entries_;
};

}  // namespace farside
