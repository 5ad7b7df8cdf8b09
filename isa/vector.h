// What timing needs to know of an RVV 1.0 instruction: its kind, its register groups and how it
// forms addresses. Whether it is legal is for Spike to say; any word decodes to groups within
// v0-v31.
#pragma once

#include <array>
#include <cstdint>

namespace farside::isa {

// The vector CSRs that an instruction is read under.
struct VectorShape {
  std::uint64_t vstart, vl, vtype;
};

// log2 of LMUL, from -3 to 3.
constexpr int lmul_shift(std::uint64_t vtype) { return static_cast<int>((vtype & 7) ^ 4) - 4; }

struct VectorOperand {
  static constexpr std::uint8_t mask = 1;  // The width of a mask's elements.

  std::uint8_t first = 0;
  std::uint8_t count = 0;  // Registers; 0 if there is no such operand.
  std::uint8_t width = 0;  // Bits in an element.

  // One bit a register.
  constexpr std::uint32_t registers() const {
    return static_cast<std::uint32_t>(((std::uint64_t{1} << count) - 1) << first);
  }
};

struct VectorInstruction {
  // clang-format off
  enum class Kind : std::uint8_t {
    configure, integer, multiply, divide,
    floating, floating_simple, convert, floating_divide,  // Simple: signs, extremes, comparisons.
    slide_up, slide_down, permute, iota, scan, to_scalar, copy, load, store,
  };
  // clang-format on
  enum class Reduction : std::uint8_t { none, unordered, ordered };
  enum class Addressing : std::uint8_t { unit_stride, strided, indexed };
  enum class Offset : std::uint8_t { one, immediate, scalar };  // Of a slide, in the rs1 field.

  Kind kind = Kind::configure;
  Reduction reduction = Reduction::none;
  Addressing addressing = Addressing::unit_stride;
  Offset offset = Offset::one;
  bool masked = false;
  bool accumulates = false;  // The destination is a source too.
  std::uint8_t fields = 1;   // Of a segment.
  VectorOperand destination;
  // vs2, which holds an access's indices; then vs1, or a store's data.
  std::array<VectorOperand, 2> sources{};
  std::uint32_t begin = 0, end = 0;  // The elements that it works on.

  bool is_memory() const { return kind >= Kind::load; }
  const VectorOperand& data() const { return kind == Kind::store ? sources[1] : destination; }
};

// `bits` is a word that decode() calls Kind::vector.
VectorInstruction decode_vector(std::uint32_t bits, const VectorShape& shape,
                                unsigned register_bits);

// vstart, vxsat, vxrm, vcsr, vl, vtype and vlenb.
constexpr bool is_vector_csr(unsigned csr) {
  return (csr >= 0x008 && csr <= 0x00f) || (csr >= 0xc20 && csr <= 0xc22);
}

}  // namespace farside::isa
