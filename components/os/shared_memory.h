// The pages behind a shared anonymous mapping. They outlive the page-table entries that map them.
#pragma once

#include <algorithm>
#include <array>

#include "components/os/areas.h"

namespace farside {

class SharedMemory final : public Backing {
 public:
  explicit SharedMemory(Bytes size) : size_(size) {}

  bool is_shared() const override { return true; }
  bool holds(std::uint64_t offset) const override { return offset < size_; }
  std::byte* shared_page(std::uint64_t offset) override { return pages_[offset].data(); }

  void read(std::uint64_t offset, std::span<std::byte> page) override {
    std::ranges::copy(pages_[offset], page.begin());
  }

  // Another mapping may still point at the pages, so they stay where they are.
  void zero(std::uint64_t offset, Bytes size) override {
    for (auto at = pages_.lower_bound(offset); at != pages_.end() && at->first < offset + size;
         ++at)
      at->second = {};
  }

 private:
  Bytes size_;
  std::map<std::uint64_t, std::array<std::byte, page_size>> pages_;  // By offset.
};

}  // namespace farside
