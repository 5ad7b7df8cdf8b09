// Which extensions a core has, and which an instruction needs.
//
// A set has one bit a letter, as the misa register does, with X standing for xBGAS. Every core has
// RV64I, Zicsr, Zifencei, Zicntr, Zicclsm and Zawrs, which have no bit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "isa/xbgas.h"

namespace farside::isa {

using Extensions = std::uint64_t;

constexpr Extensions extensions(std::string_view letters) {
  Extensions set = 0;
  for (const char letter : letters) set |= Extensions{1} << (letter - 'a');
  return set;
}

constexpr bool includes(Extensions set, Extensions part) { return (part & ~set) == 0; }

// It goes by the encoding space, so an instruction that has all it needs may still be illegal.
Extensions needed_by(std::uint32_t bits, xbgas::Dialect dialect);

// Reads an ISA string such as "rv64gcv_xbgas". Empty if no core can be built from it.
std::optional<Extensions> parse_isa(std::string_view text);
// What a program was built for, from an ISA string with versions such as "rv64i2p1_v1p0_zba1p0".
struct BuiltFor {
  std::uint64_t vector_bits = 0;  // The least, from Zvl.
  std::string beyond;             // The extensions that no core can have, such as "zba, zbb".
};
BuiltFor parse_arch_attribute(std::string_view text);

// Such as "rv64imafdcv_xbgas".
std::string isa_string(Extensions set);
// Such as "V and xBGAS".
std::string names_of(Extensions set);

}  // namespace farside::isa
