// The xBGAS instruction table. One entry gives the encoding, the assembly syntax and the meaning,
// and feeds the decoder, the disassembler and the assembler macros of `farside cc`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isa/hart.h"

namespace farside::isa::xbgas {

// `rev` is specification 2.0 with the atomics and bulk transfers of rev-xbgas, and a
// compare-and-swap of Farside's own. `legacy` is the paper's set as its assembler encoded it, with
// whatever `rev` added in encodings that it left free.
enum class Dialect : std::uint8_t { rev, legacy };
inline constexpr std::array<std::string_view, 2> dialect_names{"rev", "legacy"};

// clang-format off
enum class Action : std::uint8_t {
  add_immediate, load, store, load_reserved, store_conditional, bulk_load, bulk_store,
  swap, add, bitwise_xor, bitwise_and, bitwise_or, min, max, min_unsigned, max_unsigned,
  compare_swap,
};
// clang-format on

constexpr bool is_bulk(Action action) {
  return action == Action::bulk_load || action == Action::bulk_store;
}
constexpr bool is_atomic(Action action) { return action >= Action::swap; }
constexpr bool must_be_aligned(Action action) {
  return is_atomic(action) || action == Action::load_reserved ||
         action == Action::store_conditional;
}
// Whether it writes the memory that its namespace and address name.
constexpr bool writes(Action action) {
  return action != Action::load && action != Action::load_reserved && action != Action::bulk_load;
}

// A base or extended register, named by the position of its field in the word.
struct Operand {
  enum class File : std::uint8_t { none, base, extended };
  File file = File::none;
  std::uint8_t shift = 0;

  constexpr unsigned number(std::uint32_t bits) const { return bits >> shift & 31; }
};

// How a family of instructions uses its fields.
struct Form {
  enum class Immediate : std::uint8_t { none, i, s };

  // Operands in assembly order: d, 1, 2 and 3 are the fields rd, rs1, rs2 and rs3, after x or e
  // for the register file; m is imm(rs1), a is (rs1), and i is an immediate.
  std::string_view syntax;
  std::uint32_t mask;
  Immediate immediate;
  Operand result, address, space, value;  // No `space` means local memory.
  Operand buffer = {}, count = {};
  Operand desired = {};  // Of a compare-and-swap, whose `value` is the one that it expects.
};

// An instruction with its registers read.
struct Operation {
  Action action;
  std::uint8_t width;  // Bytes in an element.
  bool is_signed;
  bool acquire, release;
  bool desired_in_memory;  // The legacy compare-and-swap, whose `desired` the core must load.
  Operand::File result_file;
  std::uint8_t result_register;
  std::uint64_t space;  // The namespace: the upper half of the 128-bit address.
  Address address;
  std::uint64_t value;        // What a scalar operation writes, or the element count of a bulk one.
  Address buffer;             // The local side of a bulk transfer.
  std::uint64_t desired = 0;  // What a compare_swap writes if it finds `value`.

  bool has_result() const {
    return result_file == Operand::File::extended ||
           (result_file == Operand::File::base && result_register != 0);
  }
};

struct BaseRegisters {
  unsigned destination;
  std::uint64_t sources;
};

struct Instruction {
  std::string mnemonic;
  const Form* form;
  std::uint32_t match;
  Action action;
  std::uint8_t width = 8;
  bool is_signed = true;

  BaseRegisters base_registers(std::uint32_t bits) const;
  // Set for address management, which touches no memory and runs like any integer instruction.
  Semantics semantics() const;
  Operation resolve(std::uint32_t bits, const Hart& hart) const;
  // Whether bits 26 and 25 are aq and rl.
  bool takes_ordering() const { return must_be_aligned(action) && (form->mask >> 25 & 3) == 0; }

  // A 128-bit access is two operations: resolve() gives the lower half, in a base register, and
  // this the upper one, in the extended register of the same number.
  bool has_upper_half() const { return width == 16; }
  Operation upper_half(std::uint32_t bits, const Hart& hart) const;
};

const std::vector<Instruction>& table(Dialect dialect);
// Null if the word is not an xBGAS instruction.
const Instruction* find(std::uint32_t bits, Dialect dialect);

// What an atomic leaves in memory, given the old contents and the operand.
std::uint64_t combine(Action action, unsigned width, std::uint64_t old, std::uint64_t operand);
// Extends a loaded value as the operation asks and writes it to the operation's register.
void write_result(const Operation& operation, std::uint64_t value, Hart& hart);

std::string disassemble(const Instruction& instruction, std::uint32_t bits);
// Assembler macros, one a line, that give stock assemblers every mnemonic.
std::string assembler_macros(Dialect dialect);
// What the macros leave in the .comment section of code that uses them. No word tells its dialect.
std::string mark_of(Dialect dialect);

}  // namespace farside::isa::xbgas
