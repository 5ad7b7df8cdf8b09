// Which lines an L2 holds, with LRU replacement. Sets take host memory only from their first use.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "components/base/memory_geometry.h"
#include "components/memory/geometry.h"

namespace farside {

struct L2Params : Params {
  Bytes line = nested<MemoryShape>().line;
  L2Shape shape = nested<L2Shape>();
  Cycle latency =
      cycles("l2.latency", "20", {4, 100'000}, "From an L1 miss to a hit's data (an assumption)");
};

class L2Tags {
 public:
  struct Way {
    std::uint64_t tag : 39;  // The line's number plus one, so that zero is empty.
    bool dirty : 1;
    Cycle since_fetch : 24;  // From the end of the miss to `done`, saturating.
    Cycle done;              // Of its latest access.
  };

  // Throws InputError.
  explicit L2Tags(const L2Params& params)
      : ways_(params.shape.ways),
        sets_(count_sets("l2", params.shape.capacity, ways_, params.line)),
        line_shift_(std::countr_zero(params.line)),
        blocks_(divide_up(sets_, sets_in_block)) {}

  std::uint64_t tag_of(Address line) const { return (line >> line_shift_) + 1; }
  Address line_of(const Way& way) const { return Address{way.tag - 1U} << line_shift_; }

  // The way that holds the line or else the one that it must replace, now the most recently used.
  Way& use(Address line) {
    const auto [block, set] = locate(line);
    if (block.newest.empty()) block.newest.resize(sets_in_block);
    Way& used = block.newest[set];
    if (used.tag == tag_of(line) || used.tag == 0) return used;
    if (block.older.empty()) block.older.resize(sets_in_block * (ways_ - 1));
    for (Way& way : older(block, set)) {
      std::swap(used, way);
      if (used.tag == tag_of(line) || used.tag == 0) break;
    }
    return used;
  }

  // Null if the line has left. It must have been used before.
  Way* find(Address line) {
    const auto [block, set] = locate(line);
    if (block.newest[set].tag == tag_of(line)) return &block.newest[set];
    const std::span<Way> others = older(block, set);
    const auto way = std::ranges::find_if(others, [&](Way way) { return way.tag == tag_of(line); });
    return way == others.end() ? nullptr : &*way;
  }

  // Uses a line without timing.
  void warm(Address line, bool write) {
    Way& way = use(line);
    if (way.tag != tag_of(line)) way = {.tag = tag_of(line)};
    way.dirty = way.dirty || write;
  }

  // Every line held. Those of one set come from the least recently used.
  std::vector<Way> contents() {
    std::vector<Way> held;
    for (std::uint64_t age = ways_; age-- > 0;) {
      for (Block& block : blocks_) {
        if ((age == 0 ? block.newest : block.older).empty()) continue;
        for (std::uint64_t set = 0; set < sets_in_block; ++set) {
          const Way& way = age == 0 ? block.newest[set] : older(block, set)[age - 1];
          if (way.tag != 0) held.push_back(way);
        }
      }
    }
    return held;
  }

 private:
  // Consecutive sets. Each keeps its ways from the most to the least recently used. The first ways
  // lie together, since a program that is smaller than the cache has no use for the others.
  struct Block {
    std::vector<Way> newest, older;  // Each is allocated on first use.
  };

  static constexpr std::uint64_t sets_in_block = 64;

  std::pair<Block&, std::uint64_t> locate(Address line) {
    const std::uint64_t set = line >> line_shift_ & (sets_ - 1);
    return {blocks_[set / sets_in_block], set % sets_in_block};
  }
  std::span<Way> older(Block& block, std::uint64_t set) const {
    return std::span(block.older).subspan(set * (ways_ - 1), ways_ - 1);
  }

  std::uint64_t ways_, sets_;
  unsigned line_shift_;
  std::vector<Block> blocks_;
};

}  // namespace farside
