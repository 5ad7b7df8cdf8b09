// xBGAS assembly, both ways, from the table's `syntax` strings.
#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "components/base/text.h"
#include "isa/fields.h"
#include "isa/registers.h"
#include "isa/xbgas.h"

namespace farside::isa::xbgas {
namespace {

// Indexed by the aq and rl bits.
constexpr std::array<std::string_view, 4> orderings{"", ".rl", ".aq", ".aqrl"};

std::vector<std::string> operands_of(const Form& form) {
  std::vector<std::string> operands;
  std::istringstream syntax{std::string(form.syntax)};
  for (std::string operand; std::getline(syntax, operand, ',');) operands.push_back(operand);
  return operands;
}

unsigned shift_of(char field) {
  return field == 'd' ? 7 : field == '1' ? 15 : field == '2' ? 20 : 27;
}

// Such as ", x0, x1" up to x31.
std::string numbered(std::string_view prefix) {
  std::string list;
  for (unsigned number = 0; number < register_names.size(); ++number) {
    list += concat(", ", prefix, number);
  }
  return list;
}

// Only .insn itself can take imm(rs1) apart, and it wants the other register by a base name.
std::string body_with_offset(const Instruction& instruction, const std::string& data) {
  const Fields fixed{instruction.match};
  const char format = instruction.form->immediate == Form::Immediate::i ? 'i' : 's';
  const std::string insn = concat(".insn ", format, " ", +fixed.opcode(), ", ", +fixed.funct3());
  if (data[0] == 'x') return concat(insn, ", \\", data, ", \\m");
  return concat(".irp n", numbered(""), "\n.if .Lxbgas_e_\\", data, " == \\n\n", insn,
                ", x\\n, \\m\n.endif\n.endr");
}

// Adds up the word from symbols that hold each register's number.
std::string body_as_word(std::uint32_t fixed, const std::vector<std::string>& operands) {
  std::string preamble;
  std::string word = hex(fixed);
  for (const std::string& operand : operands) {
    if (operand == "i") {
      preamble =
          ".if (\\i) < -2048 || (\\i) > 2047\n.error \"the immediate must fit 12 bits\"\n.endif\n";
      word += " | (((\\i) & 0xfff) << 20)";
    } else if (operand == "a") {
      preamble =
          ".xbgas_find_base \\a\n.if .Lxbgas_base < 0\n"
          ".error \"write the address as (register)\"\n.endif\n";
      word += " | (.Lxbgas_base << 15)";
    } else {
      word += concat(" | (.Lxbgas_", operand[0], "_\\", operand, " << ", shift_of(operand[1]), ")");
    }
  }
  return concat(preamble, ".insn 4, ", word);
}

std::string macro_of(const std::string& name, const Instruction& instruction, unsigned ordering) {
  const std::vector<std::string> operands = operands_of(*instruction.form);
  return concat(".macro ", name, " ", instruction.form->syntax, "\n.xbgas_mark\n",
                operands.back() == "m" ? body_with_offset(instruction, operands.front())
                                       : body_as_word(instruction.match | ordering << 25, operands),
                "\n.endm\n");
}

// Two atomics share a mnemonic, and only one of them ends with an address in brackets.
std::string macro_of_two(const Instruction& bracketed, const Instruction& plain) {
  const std::string& name = plain.mnemonic;
  return concat(macro_of(".xbgas_bracketed_" + name, bracketed, 0),
                macro_of(".xbgas_plain_" + name, plain, 0), ".macro ", name,
                " p,q,r\n.xbgas_find_base \\r\n.if .Lxbgas_base < 0\n.xbgas_plain_", name,
                " \\p,\\q,\\r\n.else\n.xbgas_bracketed_", name, " \\p,\\q,\\r\n.endif\n.endm\n");
}

// An atomic's address may be written (rs1) or 0(rs1).
std::string find_base_macro() {
  std::string names = ", fp" + numbered("x");
  for (const std::string_view name : register_names) names += concat(", ", name);
  std::string text = ".macro .xbgas_find_base a\n.set .Lxbgas_base, -1\n.irp r" + names + "\n";
  for (const char* offset : {"", "0"}) {
    text += concat(".ifc \\a,", offset, "(\\r)\n.set .Lxbgas_base, .Lxbgas_x_\\r\n.endif\n");
  }
  return text + ".endr\n.endm\n";
}

}  // namespace

std::string disassemble(const Instruction& instruction, std::uint32_t bits) {
  const Fields word{bits};
  const Form& form = *instruction.form;
  const std::int64_t immediate =
      form.immediate == Form::Immediate::s ? word.s_immediate() : word.i_immediate();
  const std::string base = concat("(", register_names[word.rs1()], ")");
  std::string text =
      concat(instruction.mnemonic, orderings[instruction.takes_ordering() ? word.at(26, 25) : 0]);
  char separator = ' ';
  for (const std::string& operand : operands_of(form)) {
    text += std::exchange(separator, ',');
    if (operand.size() == 1) {
      text += concat(operand == "a" ? "" : std::to_string(immediate), operand == "i" ? "" : base);
    } else {
      const unsigned number = bits >> shift_of(operand[1]) & 31;
      text += operand[0] == 'x' ? std::string(register_names[number]) : concat("e", number);
    }
  }
  return text;
}

std::string mark_of(Dialect dialect) {
  return concat("xBGAS dialect: ", dialect_names.at(static_cast<std::size_t>(dialect)));
}

std::string assembler_macros(Dialect dialect) {
  std::string text = ".ifndef .Lxbgas_e_e0\n.set .Lxbgas_x_fp, 8\n";
  for (unsigned number = 0; number < register_names.size(); ++number) {
    for (const std::string& name :
         {concat("x_", register_names[number]), concat("x_x", number), concat("e_e", number)}) {
      text += concat(".set .Lxbgas_", name, ", ", number, "\n");
    }
  }
  text += find_base_macro();
  text += concat(".macro .xbgas_mark\n.ifndef .Lxbgas_marked\n.set .Lxbgas_marked, 1\n.ident \"",
                 mark_of(dialect), "\"\n.endif\n.endm\n");
  std::map<std::string, std::vector<const Instruction*>> named;
  for (const Instruction& instruction : table(dialect)) {
    named[instruction.mnemonic].push_back(&instruction);
  }
  for (const auto& [name, entries] : named) {
    const Instruction& first = *entries.front();
    text += entries.size() == 1 ? macro_of(name, first, 0) : macro_of_two(first, *entries.back());
    for (unsigned bits = 1; first.takes_ordering() && bits < orderings.size(); ++bits) {
      text += macro_of(concat(name, orderings[bits]), first, bits);
    }
  }
  for (const auto& [alias, name] : {std::pair{"movebe", "eaddi"}, std::pair{"moveeb", "eaddie"},
                                    std::pair{"moveee", "eaddix"}}) {
    text += concat(".macro ", alias, " to, from\n", name, " \\to, \\from, 0\n.endm\n");
  }
  return text + ".endif\n";
}

}  // namespace farside::isa::xbgas
