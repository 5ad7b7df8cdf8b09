#include "components/mmu/tlb.h"

#include <algorithm>

#include "components/base/earliest.h"

namespace farside {

Tlb::Entry& Tlb::victim(std::span<Entry> set) const {
  Entry& oldest = earliest(set, &Entry::last_use);
  if (policy_ == Replacement::lru || oldest.base == never) return oldest;
  // Each bit of a pseudo-LRU tree points away from the half that was used last.
  const auto newest = [](std::span<Entry> half) {
    return std::ranges::max_element(half, {}, &Entry::last_use)->last_use;
  };
  while (set.size() > 1) {
    const std::span<Entry> left = set.first(set.size() / 2);
    const std::span<Entry> right = set.subspan(set.size() / 2);
    set = newest(left) <= newest(right) ? left : right;
  }
  return set.front();
}

void Tlb::unfilter(const Entry& entry) {
  if (filter_ == nullptr || entry.base == never) return;
  if (~entry.mask < page_size) {
    filter_->erase(entry.base);
  } else {
    filter_->erase_all_of(&entry.last_use);
  }
}

void Tlb::erase(Entry& entry) {
  unfilter(entry);
  entry = {};
}

Tlb::Entry& Tlb::fill(Address address, int level, sv39::Entry leaf, Cycle now) {
  Entry& entry = victim(set_of(address, level));
  erase(entry);
  const Address mask = ~(sv39::span_of(level) - 1);
  return entry = {address & mask, mask, leaf, now};
}

void Tlb::invalidate(Address begin, Address end) {
  for (Entry& entry : entries_) {
    if (entry.base < end && entry.base + ~entry.mask >= begin) erase(entry);
  }
}

}  // namespace farside
