#include "components/vector/address_generator.h"

#include <algorithm>
#include <cstring>

namespace farside {

using Addressing = isa::VectorInstruction::Addressing;

AddressGenerator::AddressGenerator(const isa::VectorInstruction& instruction,
                                   const Operands& operands, Bytes bus)
    : instruction_(instruction),
      operands_(operands),
      width_(instruction.data().width / 8),
      beat_(bus),
      element_(instruction.begin) {
  if (instruction.addressing == Addressing::unit_stride) {
    operands_.stride = width_ * instruction.fields;
    in_bursts_ = instruction.fields == 1;
  }
  aim();
  if (!in_bursts_) return;
  left_ = (instruction.end - instruction.begin) * width_;
  // The store unit cannot shift data along the bus, so it narrows the bus to the alignment.
  const Address low_bits = at_ | bus;
  if (instruction.kind == isa::VectorInstruction::Kind::store) beat_ = low_bits & -low_bits;
}

void AddressGenerator::aim() {
  if (element_ == instruction_.end) return;
  Address offset = element_ * operands_.stride;
  if (instruction_.addressing == Addressing::indexed) {
    const isa::VectorOperand& indices = instruction_.sources[0];
    const Bytes size = indices.width / 8;
    offset = 0;
    std::memcpy(&offset,
                operands_.registers + indices.first * operands_.register_bytes + element_ * size,
                size);
  }
  at_ = operands_.base + offset + field_ * width_;
  left_ = width_;
}

bool AddressGenerator::is_active(std::uint64_t element) const {
  return (std::to_integer<unsigned>(operands_.registers[element / 8]) >> element % 8 & 1) != 0;
}

AddressGenerator::Request AddressGenerator::next() const {
  Request request{at_, std::min(left_, page_size - page_offset(at_))};
  if (!in_bursts_) {
    request.active = !instruction_.masked || is_active(element_);
    return request;
  }
  request.size = std::min(request.size, most_beats * beat_ - (at_ & (beat_ - 1)));
  if (!instruction_.masked) return request;
  const Bytes from = at_ - operands_.base;
  request.active = false;
  for (std::uint64_t element = from / width_;
       !request.active && element * width_ < from + request.size; ++element) {
    request.active = is_active(element);
  }
  return request;
}

void AddressGenerator::pass(const Request& request) {
  at_ += request.size;
  left_ -= request.size;
  if (left_ != 0 || in_bursts_) return;
  if (++field_ == instruction_.fields) {
    field_ = 0;
    ++element_;
  }
  aim();
}

}  // namespace farside
