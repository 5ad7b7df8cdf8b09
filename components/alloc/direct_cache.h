#pragma once

#include <bit>
#include <vector>

#include "components/alloc/work.h"

namespace farside::alloc {

// The tags of a direct-mapped, write-back cache that blocks on a miss. Nothing else touches the
// engine's own memory, so it needs no coherence.
class DirectCache {
 public:
  DirectCache(std::uint64_t blocks, Bytes block)
      : blocks_(blocks), shift_(std::countr_zero(block)) {}

  // Whether it hits. A miss adds its traffic to `work`.
  bool access(Address physical, bool write, Work& work) {
    const std::uint64_t number = physical >> shift_;
    Block& block = blocks_[number & (blocks_.size() - 1)];
    const bool hit = block.number == number;
    if (!hit) {
      const Bytes size = Bytes{1} << shift_;
      if (block.dirty) work.access(block.number << shift_, size, Work::Kind::posted_write);
      work.access(number << shift_, size, Work::Kind::read);
      block = {number, false};
    }
    block.dirty |= write;
    return hit;
  }

 private:
  struct Block {
    std::uint64_t number = never;
    bool dirty = false;
  };

  std::vector<Block> blocks_;
  unsigned shift_;
};

}  // namespace farside::alloc
