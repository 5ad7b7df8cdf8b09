// The cluster's local memory. Consecutive 8-byte words lie in consecutive banks, and a bank serves
// one hart a cycle. The DMA engine is assumed to have a port of its own.
#pragma once

#include <algorithm>
#include <vector>

#include "components/accelerator/settings.h"
#include "workloads/include/farside_rab.h"

namespace farside::accelerator {

class Scratchpad {
 public:
  explicit Scratchpad(const Settings& settings)
      : bytes_(settings.scratchpad), bank_free_(settings.banks) {}

  bool holds(Address address, Bytes size) const {
    const Bytes offset = address - FARSIDE_SCRATCHPAD;
    return offset < bytes_.size() && size <= bytes_.size() - offset;
  }
  std::byte* at(Address address) { return &bytes_[address - FARSIDE_SCRATCHPAD]; }

  // Takes the address's bank for one cycle, and returns how long that had to wait.
  Cycle claim(Address address, Cycle cycle) {
    Cycle& free = bank_free_[address / sizeof(std::uint64_t) & (bank_free_.size() - 1)];
    free = std::max(free, cycle) + 1;
    return free - 1 - cycle;
  }

 private:
  std::vector<std::byte> bytes_;
  std::vector<Cycle> bank_free_;
};

}  // namespace farside::accelerator
