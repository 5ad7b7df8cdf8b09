// The fields of an instruction word.
#pragma once

#include <cstdint>

namespace farside::isa {

constexpr std::int64_t sign_extend(std::uint64_t value, unsigned width) {
  return static_cast<std::int64_t>(value << (64 - width)) >> (64 - width);
}

struct Fields {
  std::uint32_t bits;

  // Bits `high` down to `low`.
  constexpr std::uint8_t at(unsigned high, unsigned low) const {
    return static_cast<std::uint8_t>(bits >> low & ((1U << (high - low + 1)) - 1));
  }
  constexpr std::uint8_t opcode() const { return at(6, 0); }
  constexpr std::uint8_t funct3() const { return at(14, 12); }
  constexpr std::uint8_t funct5() const { return at(31, 27); }
  constexpr std::uint8_t funct7() const { return at(31, 25); }
  constexpr std::uint8_t rd() const { return at(11, 7); }
  constexpr std::uint8_t rs1() const { return at(19, 15); }
  constexpr std::uint8_t rs2() const { return at(24, 20); }
  constexpr std::uint8_t rs3() const { return at(31, 27); }
  // Its opcode is LOAD-FP or STORE-FP.
  constexpr bool is_float_or_vector_access() const { return opcode() == 0x07 || opcode() == 0x27; }
  constexpr bool acquire() const { return at(26, 26) != 0; }
  constexpr bool release() const { return at(25, 25) != 0; }
  constexpr unsigned csr() const { return bits >> 20; }
  constexpr std::int64_t i_immediate() const { return sign_extend(bits >> 20, 12); }
  constexpr std::int64_t s_immediate() const { return sign_extend(funct7() << 5 | rd(), 12); }
};

inline constexpr unsigned csr_cycle = 0xc00, csr_time = 0xc01, csr_instret = 0xc02;

}  // namespace farside::isa
