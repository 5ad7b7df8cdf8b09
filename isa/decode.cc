#include "isa/decode.h"

#include <initializer_list>

#include "isa/fields.h"
#include "isa/registers.h"

namespace farside::isa {
namespace {

using reg::ra, reg::sp, reg::t0;

constexpr unsigned f(unsigned index) { return first_float_register + index; }
constexpr bool is_link(unsigned index) { return index == ra || index == t0; }

Decoded op(Kind kind, unsigned destination, std::initializer_list<unsigned> sources) {
  Decoded decoded{.kind = kind, .destination = static_cast<std::uint8_t>(destination)};
  for (const unsigned source : sources) decoded.sources |= std::uint64_t{1} << source;
  decoded.sources &= ~std::uint64_t{1};
  return decoded;
}

Decoded addressed(Decoded decoded, unsigned base, std::int64_t offset, unsigned size) {
  decoded.base = static_cast<std::uint8_t>(base);
  decoded.offset = static_cast<std::int16_t>(offset);
  decoded.size = static_cast<std::uint8_t>(size);
  return decoded;
}

Decoded load(unsigned destination, unsigned base, std::int64_t offset, unsigned size) {
  return addressed(op(Kind::load, destination, {base}), base, offset, size);
}

Decoded store(unsigned value, unsigned base, std::int64_t offset, unsigned size) {
  return addressed(op(Kind::store, 0, {base, value}), base, offset, size);
}

Decoded branch(unsigned left, unsigned right, bool backward) {
  return addressed(op(Kind::branch, 0, {left, right}), 0, backward ? -1 : 1, 0);
}

// The specification's hints for a return-address stack.
Decoded indirect(unsigned link, unsigned target) {
  const Kind kind = is_link(link)     ? Kind::indirect_call
                    : is_link(target) ? Kind::function_return
                                      : Kind::indirect_jump;
  return op(kind, link, {target});
}

Decoded decode_compressed(Fields word) {
  const unsigned rd = word.rd();
  const unsigned rs2 = word.at(6, 2);
  const unsigned high = 8 + word.at(9, 7);  // The two three-bit register fields.
  const unsigned low = 8 + word.at(4, 2);
  const unsigned word_offset = word.at(12, 10) << 3 | word.at(6, 6) << 2 | word.at(5, 5) << 6;
  const unsigned double_offset = word.at(12, 10) << 3 | word.at(6, 5) << 6;
  const unsigned lwsp = word.at(12, 12) << 5 | word.at(6, 4) << 2 | word.at(3, 2) << 6;
  const unsigned ldsp = word.at(12, 12) << 5 | word.at(6, 5) << 3 | word.at(4, 2) << 6;
  const unsigned swsp = word.at(12, 9) << 2 | word.at(8, 7) << 6;
  const unsigned sdsp = word.at(12, 10) << 3 | word.at(9, 7) << 6;
  const bool bit12 = word.at(12, 12) != 0;

  // clang-format off
  switch (word.at(1, 0) << 3 | word.at(15, 13)) {  // In octal: the quadrant, then funct3.
    case 000: return op(Kind::integer, low, {sp});
    case 001: return load(f(low), high, double_offset, 8);
    case 002: return load(low, high, word_offset, 4);
    case 003: return load(low, high, double_offset, 8);
    case 005: return store(f(low), high, double_offset, 8);
    case 006: return store(low, high, word_offset, 4);
    case 007: return store(low, high, double_offset, 8);
    case 010: case 011: case 020: return op(Kind::integer, rd, {rd});
    case 012: return op(Kind::integer, rd, {});
    case 013: return op(Kind::integer, rd, {rd == sp ? sp : 0});
    case 014: return op(Kind::integer, high, {high, word.at(11, 10) == 3 ? low : 0});
    case 015: return op(Kind::jump, 0, {});
    case 016: case 017: return branch(high, 0, bit12);
    case 021: return load(f(rd), sp, ldsp, 8);
    case 022: return load(rd, sp, lwsp, 4);
    case 023: return load(rd, sp, ldsp, 8);
    case 024:
      if (rs2 != 0) return op(Kind::integer, rd, {bit12 ? rd : 0, rs2});
      return rd == 0 ? op(Kind::csr, 0, {}) : indirect(bit12 ? ra : 0, rd);
    case 025: return store(f(rs2), sp, sdsp, 8);
    case 026: return store(rs2, sp, swsp, 4);
    case 027: return store(rs2, sp, sdsp, 8);
    default: return op(Kind::csr, 0, {});
  }
  // clang-format on
}

Decoded decode_floating(Fields word) {
  const unsigned rd = word.rd(), rs1 = word.rs1(), rs2 = word.rs2();
  // clang-format off
  switch (word.funct5()) {
    case 0x03: return op(Kind::floating_divide, f(rd), {f(rs1), f(rs2)});
    case 0x0b: return op(Kind::floating_divide, f(rd), {f(rs1)});      // Square root.
    case 0x04: return op(Kind::integer, f(rd), {f(rs1), f(rs2)});      // Sign injection and moves.
    case 0x08: return op(Kind::floating, f(rd), {f(rs1)});             // Between formats.
    case 0x14: return op(Kind::floating, rd, {f(rs1), f(rs2)});        // Comparisons.
    case 0x18: case 0x1c: return op(Kind::floating, rd, {f(rs1)});     // To a base register.
    case 0x1a: case 0x1e: return op(Kind::floating, f(rd), {rs1});     // From one.
    default: return op(Kind::floating, f(rd), {f(rs1), f(rs2)});
  }
  // clang-format on
}

// Only the scalar registers of a vector instruction.
Decoded decode_vector(Fields word) {
  const unsigned rd = word.rd(), rs1 = word.rs1();
  const bool to_scalar = word.at(31, 26) == 0x10;
  // clang-format off
  switch (word.funct3()) {
    case 1: return op(Kind::vector, to_scalar ? f(rd) : 0, {});
    case 2: return op(Kind::vector, to_scalar ? rd : 0, {});
    case 4: case 6: return op(Kind::vector, 0, {rs1});
    case 5: return op(Kind::vector, 0, {f(rs1)});
    case 7:  // vsetvli, vsetvl and vsetivli.
      return op(Kind::vector, rd, {word.at(31, 30) == 3 ? 0 : rs1,
                                   word.at(31, 30) == 2 ? word.rs2() : 0U});
    default: return op(Kind::vector, 0, {});
  }
  // clang-format on
}

Decoded decode_floating_memory(Fields word, bool is_store) {
  const unsigned width = word.funct3();
  if (width == 0 || width > 4) {
    const bool strided = word.at(27, 26) == 2;
    return op(Kind::vector, 0, {word.rs1(), strided ? word.rs2() : 0U});
  }
  if (width != 2 && width != 3) return op(Kind::csr, 0, {});
  return is_store ? store(f(word.rs2()), word.rs1(), word.s_immediate(), 1U << width)
                  : load(f(word.rd()), word.rs1(), word.i_immediate(), 1U << width);
}

Decoded decode_atomic(Fields word) {
  if (word.funct3() != 2 && word.funct3() != 3) return op(Kind::csr, 0, {});
  const Kind kind = word.funct5() == 2   ? Kind::load_reserved
                    : word.funct5() == 3 ? Kind::store_conditional
                                         : Kind::atomic;
  return addressed(op(kind, word.rd(), {word.rs1(), word.rs2()}), word.rs1(), 0,
                   1U << word.funct3());
}

Decoded decode_system(Fields word) {
  constexpr std::uint32_t ecall = 0x00000073, wrs_nto = 0x00d00073;
  if (word.bits == ecall) return op(Kind::system_call, 0, {});
  if (word.bits == wrs_nto) return op(Kind::wait_for_store, 0, {});
  const bool reads_only = (word.funct3() & 2) != 0 && word.rs1() == 0;
  if (reads_only && word.csr() >= csr_cycle && word.csr() <= csr_instret) {
    Decoded decoded = op(Kind::counter, word.rd(), {});
    // The time is read once every earlier result has come, as in a core that reads CSRs at commit.
    // Otherwise a load whose value is used later would seem to take none.
    if (word.csr() == csr_time) decoded.sources = ~std::uint64_t{1};
    return decoded;
  }
  return op(Kind::csr, word.rd(), {word.funct3() < 4 ? word.rs1() : 0U});
}

// Whatever is not recognised goes the way of a CSR access, where Spike will refuse it.
Decoded decode_standard(Fields word) {
  const unsigned rd = word.rd(), rs1 = word.rs1(), rs2 = word.rs2();
  const unsigned size = 1U << (word.funct3() & 3);
  // clang-format off
  switch (word.opcode()) {
    case 0x03: return load(rd, rs1, word.i_immediate(), size);
    case 0x23: return store(rs2, rs1, word.s_immediate(), size);
    case 0x07: return decode_floating_memory(word, false);
    case 0x27: return decode_floating_memory(word, true);
    case 0x13: case 0x1b: return op(Kind::integer, rd, {rs1});
    case 0x17: case 0x37: return op(Kind::integer, rd, {});
    case 0x33: case 0x3b:
      if (word.funct7() != 1) return op(Kind::integer, rd, {rs1, rs2});
      return op(word.funct3() < 4 ? Kind::multiply : Kind::divide, rd, {rs1, rs2});
    case 0x43: case 0x47: case 0x4b: case 0x4f:
      return op(Kind::floating, f(rd), {f(rs1), f(rs2), f(word.rs3())});
    case 0x53: return decode_floating(word);
    case 0x57: return decode_vector(word);
    case 0x2f: return decode_atomic(word);
    case 0x63: return branch(rs1, rs2, word.at(31, 31) != 0);
    case 0x67: return indirect(rd, rs1);
    case 0x6f: return op(is_link(rd) ? Kind::call : Kind::jump, rd, {});
    case 0x73: return decode_system(word);
    case 0x0f:
      if (word.funct3() > 1) break;
      if (word.funct3() == 1) return op(Kind::fence_i, 0, {});
      // A fence with an empty set, such as pause, is a hint that orders nothing.
      return op(word.at(27, 24) == 0 || word.at(23, 20) == 0 ? Kind::integer : Kind::fence, 0, {});
    default: break;
  }
  // clang-format on
  return op(Kind::csr, 0, {});
}

}  // namespace

Decoded decode(std::uint32_t bits, xbgas::Dialect dialect) {
  if (is_compressed(bits)) {
    Decoded decoded = decode_compressed({bits});
    decoded.length = 2;
    return decoded;
  }
  const xbgas::Instruction* extended = xbgas::find(bits, dialect);
  if (extended == nullptr) return decode_standard({bits});
  const xbgas::BaseRegisters registers = extended->base_registers(bits);
  Decoded decoded =
      op(extended->semantics() != nullptr ? Kind::integer : Kind::xbgas, registers.destination, {});
  decoded.sources = registers.sources & ~std::uint64_t{1};
  decoded.xbgas = extended;
  return decoded;
}

}  // namespace farside::isa
