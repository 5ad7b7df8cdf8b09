// The inline half of a cache: its lines, and a guess at which of them holds each address.
//
// A guess is checked against the line, so a wrong one costs host time and changes no result. A
// lookup that fails here asks the cache, which then corrects the guess.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "components/base/units.h"

namespace farside {

struct CacheLine {
  Address address = never;
  Cycle last_use = 0;
  Cycle arrives = 0;
  bool dirty = false;
};

class LineIndex {
 public:
  LineIndex(std::uint64_t count, Bytes size)
      : lines(count),
        guesses_(std::bit_ceil(guesses_a_line * count)),
        guess_mask_(guesses_.size() - 1),
        line_mask_(~(size - 1)),
        shift_(std::countr_zero(size)) {}

  // Stamps the line and returns it, if it is here and needs no change of state. `reading` is 1 or
  // 0.
  CacheLine* hit(Address address, unsigned reading, Cycle now) {
    CacheLine& line = lines[guesses_[slot_of(address)]];
    if (line.address != (address & line_mask_) || line.arrives > now ||
        (reading | unsigned{line.dirty}) == 0) [[unlikely]] {
      return nullptr;
    }
    line.last_use = now;
    return &line;
  }

  void remember(const CacheLine& line) { guesses_[slot_of(line.address)] = &line - lines.data(); }

  std::vector<CacheLine> lines;

 private:
  static constexpr std::uint64_t guesses_a_line = 4;

  // Neighbours stay together in the host's cache, and arrays a power of two apart do not collide.
  std::uint64_t slot_of(Address address) const {
    return ((address >> shift_) + (address >> 15) * 37) & guess_mask_;
  }

  std::vector<std::uint32_t> guesses_;
  std::uint64_t guess_mask_;
  Address line_mask_;
  unsigned shift_;
};

}  // namespace farside
