// Decoded blocks by address. A block depends only on the code and the latencies, so the nodes of
// one host thread share a cache for as long as they run their program unchanged.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "components/base/address_space.h"
#include "components/base/core.h"
#include "components/core/block.h"
#include "isa/extensions.h"

namespace farside {

class CodeCache {
 public:
  struct Recipe {
    std::shared_ptr<const SharedCode> code;
    isa::xbgas::Dialect dialect;
    isa::Extensions extensions;
    Bytes line;
    Cycle multiply, divide, floating, floating_divide, load;
    bool writes_await_commit;
    bool traced;

    auto operator<=>(const Recipe&) const = default;
  };

  explicit CodeCache(Recipe recipe) : recipe_(std::move(recipe)) { recent_.fill(&absent); }
  static std::shared_ptr<CodeCache> shared(const Recipe& recipe);

  // Null if the first instruction cannot be fetched.
  const Block* find(Address pc, AddressSpace& space, const isa::Hart& hart) {
    const Block* block = recent_[pc / 2 % recent_.size()];
    return block->pc == pc ? block : find_slowly(pc, space, hart);
  }

 private:
  static inline const Block absent{};

  const Block* find_slowly(Address pc, AddressSpace& space, const isa::Hart& hart);
  Block decode(Address pc, AddressSpace& space, const isa::Hart& hart) const;
  bool is_overwritten_next(const Op& op, Address pc, AddressSpace& space) const;
  Op op_for(const isa::Decoded& decoded, std::uint32_t bits, const isa::Hart& hart) const;

  Recipe recipe_;
  std::unordered_map<Address, Block> blocks_;
  std::array<const Block*, 4096> recent_{};
};

}  // namespace farside
