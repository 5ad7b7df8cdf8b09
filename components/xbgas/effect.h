// What a scalar xBGAS operation does to memory, whether the arbiter keeps it local or a target's
// NIC executes it. It happens in one step, so it is atomic with every other access on the node.
#pragma once

#include <array>
#include <cstring>
#include <span>

#include "components/base/address_space.h"
#include "isa/xbgas.h"

namespace farside {

// The bytes of an access of up to one page, which may lie in two frames.
struct Extent {
  struct Part {
    Address physical = 0;
    Bytes size = 0;
  };

  Address address = 0;
  std::array<Part, 2> parts{};

  static Extent at(Address address, Bytes size) {
    const Bytes first = std::min(size, page_size - page_offset(address));
    return {address, {{{0, first}, {0, size - first}}}};
  }
  Address address_of(const Part& part) const {
    return address + (&part == parts.data() ? 0 : parts[0].size);
  }

  void read(AddressSpace& space, void* into) const {
    auto* bytes = static_cast<std::byte*>(into);
    for (const Part& part : parts) {
      if (part.size != 0) std::memcpy(bytes, space.memory().at(part.physical), part.size);
      bytes += part.size;
    }
  }

  void write(AddressSpace& space, const void* from, Reserver storer) const {
    const auto* bytes = static_cast<const std::byte*>(from);
    for (const Part& part : parts) {
      if (part.size != 0) std::memcpy(space.memory().at(part.physical), bytes, part.size);
      bytes += part.size;
    }
    space.stored(address, parts[0].size + parts[1].size, storer);
  }
};

// Returns the result for the destination register.
inline std::uint64_t take_effect(isa::xbgas::Action action, const Extent& extent,
                                 std::uint64_t operand, std::uint64_t desired, AddressSpace& space,
                                 Reserver reserver) {
  using isa::xbgas::Action;
  std::uint64_t old = 0;
  extent.read(space, &old);
  if (action == Action::load_reserved) space.reserve(reserver, extent.address);
  if (action == Action::store_conditional) {
    if (!space.release(reserver, extent.address)) return 1;
    old = 0;
  }
  if (writes(action)) {
    const auto width = static_cast<unsigned>(extent.parts[0].size + extent.parts[1].size);
    if (action == Action::compare_swap && (old ^ operand) << (64 - 8 * width) != 0) return old;
    const std::uint64_t value =
        action == Action::compare_swap ? desired : combine(action, width, old, operand);
    extent.write(space, &value, reserver);
  }
  return old;
}

}  // namespace farside
