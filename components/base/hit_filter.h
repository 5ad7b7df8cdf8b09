// The inline half of a TLB or cache: a direct-mapped index of entries that are known to hit.
//
// It has no effect on timing. Its owner inserts an entry once it would hit and erases it when it no
// longer would; a lookup that fails here asks the owner. A hit stamps the owner's entry with the
// cycle, and replacement policies work from those stamps.
#pragma once

#include <array>
#include <cstdint>

#include "components/base/units.h"

namespace farside {

template <std::size_t Slots>
class HitFilter {
 public:
  explicit HitFilter(unsigned shift) : shift_(shift) {}

  // On a hit, stamps the entry and translates `address` in place. `reading` is 1 or 0.
  bool hit(Address& address, Address reading, Cycle now) {
    const Address number = address >> shift_;
    const Entry& entry = entries_[number % Slots];
    if ((entry.tag | reading) != 2 * number + 1) [[unlikely]] {
      return false;
    }
    *entry.last_use = now;
    address += entry.offset;
    return true;
  }

  // The stamp that hit() writes for an address that has just hit.
  Cycle* stamp_of(Address address) const { return entries_[(address >> shift_) % Slots].last_use; }

  void insert(Address address, Address translated, bool may_write, Cycle* last_use) {
    const Address number = address >> shift_;
    entries_[number % Slots] = {2 * number + (may_write ? 1 : 0), translated - address, last_use};
  }

  void erase(Address address) {
    const Address number = address >> shift_;
    if (entries_[number % Slots].tag / 2 == number) entries_[number % Slots] = {};
  }

  // Erases every slot that stands for one of the owner's entries.
  void erase_all_of(const Cycle* last_use) {
    for (Entry& entry : entries_) {
      if (entry.last_use == last_use) entry = {};
    }
  }

 private:
  struct Entry {
    Address tag = never;  // Twice the page or line number, plus one if it may be written.
    Address offset = 0;
    Cycle* last_use = nullptr;
  };

  unsigned shift_;
  std::array<Entry, Slots> entries_;
};

using PageFilter = HitFilter<256>;
using LineFilter = HitFilter<1024>;

}  // namespace farside
