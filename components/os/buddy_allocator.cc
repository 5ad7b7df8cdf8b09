#include "components/os/buddy_allocator.h"

#include <random>

namespace farside {

BuddyAllocator::BuddyAllocator(Bytes memory, std::uint64_t fragmented_percent, std::uint64_t seed)
    : untouched_(huge_page_size),
      end_(align_down(memory, huge_page_size)),
      free_bytes_(end_ - page_size) {
  split(0, 0, huge_order);
  for (Address frame = end_; frame < page_of(memory); frame += page_size) release(frame, 0);
  if (fragmented_percent == 0) return;

  std::mt19937_64 random(seed);
  for (; untouched_ < end_; untouched_ += huge_page_size) {
    if (random() % 100 >= fragmented_percent) {
      free_[huge_order].insert(untouched_);
      continue;
    }
    split(untouched_ + page_of(random() % huge_page_size), 0, huge_order);
    free_bytes_ -= page_size;
  }
}

void BuddyAllocator::split(Address kept, unsigned kept_order, unsigned order) {
  for (; kept_order < order; ++kept_order) {
    free_[kept_order].insert(align_down(kept, size_of(kept_order)) ^ size_of(kept_order));
  }
}

std::optional<Address> BuddyAllocator::allocate(unsigned order) {
  unsigned found = order;
  while (found < huge_order && free_[found].empty()) ++found;
  Address block = untouched_;
  if (!free_[found].empty()) {
    block = free_[found].extract(free_[found].begin()).value();
  } else if (untouched_ < end_) {
    untouched_ += huge_page_size;
  } else {
    return std::nullopt;
  }
  split(block, order, found);
  usable_bytes_ = std::max(usable_bytes_, free_bytes_);
  free_bytes_ -= size_of(order);
  peak_bytes_ = std::max(peak_bytes_, used_bytes());
  return block;
}

void BuddyAllocator::release(Address block, unsigned order) {
  free_bytes_ += size_of(order);
  for (; order < huge_order && free_[order].erase(block ^ size_of(order)) != 0; ++order) {
    block = align_down(block, size_of(order + 1));
  }
  free_[order].insert(block);
}

}  // namespace farside
