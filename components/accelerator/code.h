// The program's instructions as the harts see them. Fetching takes no time and no slice, as if the
// offloaded code had been copied into the cluster's instruction cache.
#pragma once

#include <span>
#include <vector>

#include "components/base/address_space.h"
#include "isa/decode.h"
#include "isa/hart.h"

namespace farside::accelerator {

class Code {
 public:
  struct Op {
    Address pc = never;
    isa::Semantics execute = nullptr;
    std::uint32_t bits = 0;
    isa::Decoded decoded;
  };

  explicit Code(AddressSpace& space) : space_(space) {}

  // Null if there is no code at `pc`. It holds until the next call.
  const Op* fetch(Address pc, const isa::Hart& hart) {
    Op& op = ops_[pc / 2 % capacity];
    if (op.pc == pc) return &op;
    std::uint32_t bits = 0;
    const auto bytes = std::as_writable_bytes(std::span(&bits, 1));
    if (!space_.read(pc, bytes.first(2), Access::execute)) return nullptr;
    if (!isa::is_compressed(bits) && !space_.read(pc, bytes, Access::execute)) return nullptr;
    op = {pc, hart.semantics(bits), bits, isa::decode(bits, {})};
    return &op;
  }

  void forget(Address begin, Address end) {
    for (Op& op : ops_) {
      if (op.pc >= begin && op.pc < end) op = {};
    }
  }

 private:
  static constexpr std::size_t capacity = 4096;

  AddressSpace& space_;
  std::vector<Op> ops_{capacity};
};

}  // namespace farside::accelerator
