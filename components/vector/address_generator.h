// Cuts a load or store into the requests that it sends to memory, none of which crosses a page.
// A unit-stride access goes in bursts; any other, and a segment, goes an element at a time.
#pragma once

#include <cstddef>

#include "components/base/units.h"
#include "isa/vector.h"

namespace farside {

class AddressGenerator {
 public:
  static constexpr Bytes most_beats = 256;  // AXI's limit.

  struct Request {
    Address address = 0;
    Bytes size = 0;
    bool active = true;  // If not, the mask leaves all of it out and it touches nothing.
  };

  // `registers` is the register file, which must not change until the last request is taken.
  struct Operands {
    Address base;
    Address stride;
    const std::byte* registers;
    Bytes register_bytes;
  };

  AddressGenerator() = default;
  AddressGenerator(const isa::VectorInstruction& instruction, const Operands& operands, Bytes bus);

  bool done() const { return left_ == 0; }
  Request next() const;
  void pass(const Request& request);
  // The width of each transfer on the bus.
  Bytes beat() const { return beat_; }

 private:
  void aim();
  bool is_active(std::uint64_t element) const;

  isa::VectorInstruction instruction_;
  Operands operands_{};
  Bytes width_ = 0, beat_ = 0;
  bool in_bursts_ = false;
  std::uint32_t element_ = 0;
  unsigned field_ = 0;
  Address at_ = 0;
  Bytes left_ = 0;  // Of the element, or in bursts of the whole access.
};

}  // namespace farside
