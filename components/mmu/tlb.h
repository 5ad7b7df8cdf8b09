// A set-associative cache of page-table entries of any level, which serves as a TLB and as a walk
// cache. Replacement works from each entry's time of last use, so hits need touch nothing else.
#pragma once

#include <span>
#include <vector>

#include "components/base/page_filter.h"
#include "components/base/sv39.h"

namespace farside {

enum class Replacement : std::uint8_t { lru, pseudo_lru };

class Tlb {
 public:
  struct Entry {
    Address base = never;  // Of the addresses that it covers; `never` if empty.
    Address mask = 0;      // Clears the offset within them.
    sv39::Entry leaf = 0;
    Cycle last_use = 0;
    bool shared = false;  // With another core: see PageSharing.

    bool allows(Access access) const { return (leaf & sv39::permission_for(access)) != 0; }
    Address physical(Address address) const { return sv39::frame_of(leaf) + (address & ~mask); }
  };

  // Entries that leave are also erased from `filter`, if there is one.
  Tlb(std::uint64_t entries, std::uint64_t ways, Replacement policy, PageFilter* filter = nullptr)
      : entries_(entries), ways_(ways), policy_(policy), filter_(filter) {}

  bool present() const { return !entries_.empty(); }

  // A 4 KiB or 2 MiB page that covers the address.
  Entry* find(Address address) {
    if (ways_ != entries_.size()) {
      Entry* small = find_level(address, 0);
      return small != nullptr ? small : find_level(address, 1);
    }
    for (Entry& entry : entries_) {
      if ((address & entry.mask) == entry.base) return &entry;
    }
    return nullptr;
  }

  Entry* find_level(Address address, int level) {
    const Address mask = ~(sv39::span_of(level) - 1);
    for (Entry& entry : set_of(address, level)) {
      if (entry.base == (address & mask) && entry.mask == mask) return &entry;
    }
    return nullptr;
  }

  Entry& fill(Address address, int level, sv39::Entry leaf, Cycle now);
  void invalidate(Address begin, Address end);
  // Erases the entry from the filter alone, so that its hits come to the owner.
  void unfilter(const Entry& entry);

 private:
  std::span<Entry> set_of(Address address, int level) {
    if (ways_ == entries_.size()) return entries_;
    const std::uint64_t set = address / sv39::span_of(level) % (entries_.size() / ways_);
    return std::span(entries_).subspan(set * ways_, ways_);
  }
  Entry& victim(std::span<Entry> set) const;
  void erase(Entry& entry);

  std::vector<Entry> entries_;
  std::uint64_t ways_;
  Replacement policy_;
  PageFilter* filter_;
};

}  // namespace farside
