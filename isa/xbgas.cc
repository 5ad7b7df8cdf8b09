#include "isa/xbgas.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "isa/fields.h"

namespace farside::isa::xbgas {
namespace {

using enum Form::Immediate;
using File = Operand::File;

constexpr Operand xd{File::base, 7}, x1{File::base, 15}, x2{File::base, 20}, x3{File::base, 27};
constexpr Operand ed{File::extended, 7}, e1{File::extended, 15}, e2{File::extended, 20};

constexpr std::uint32_t by_funct3 = 0x0000707f, by_funct7 = 0xfe00707f;
constexpr std::uint32_t by_funct5 = 0xf800707f, by_funct2 = 0x0600707f, rs2_field = 0x01f00000;

// clang-format off
//                                  syntax         fixed bits  imm   result address space value
constexpr Form extended_to_base    {"xd,e1,i",     by_funct3,  i,    xd,    e1,     {},   {}};
constexpr Form base_to_extended    {"ed,x1,i",     by_funct3,  i,    ed,    x1,     {},   {}};
constexpr Form extended_to_extended{"ed,e1,i",     by_funct3,  i,    ed,    e1,     {},   {}};
constexpr Form load                {"xd,m",        by_funct3,  i,    xd,    x1,     e1,   {}};
constexpr Form store               {"x2,m",        by_funct3,  s,    {},    x1,     e1,   x2};
constexpr Form load_extended       {"ed,m",        by_funct3,  i,    ed,    x1,     {},   {}};
constexpr Form store_extended      {"e2,m",        by_funct3,  s,    {},    x1,     {},   e2};
constexpr Form raw_load            {"xd,x1,e2",    by_funct7,  none, xd,    x1,     e2,   {}};
constexpr Form raw_store           {"x1,x2,ed",    by_funct7,  none, {},    x2,     ed,   x1};
constexpr Form raw_load_extended   {"ed,x1,e2",    by_funct7,  none, ed,    x1,     e2,   {}};
constexpr Form raw_store_extended  {"e1,x2,ed",    by_funct7,  none, {},    x2,     ed,   e1};
constexpr Form atomic              {"xd,x2,a",     by_funct5,  none, xd,    x1,     e1,   x2};
constexpr Form compare_and_swap    {"xd,x2,a",     by_funct5,  none, xd,    x1,     e1,   xd, {}, {}, x2};
constexpr Form reserve             {"xd,a", by_funct5 | rs2_field, none, xd, x1,    e1,   {}};
constexpr Form legacy_atomic       {"xd,x1,x2",    by_funct7,  none, xd,    x1,     e1,   x2};
constexpr Form legacy_raw_store    {"xd,x1,e2",    by_funct7,  none, {},    x1,     e2,   xd};
constexpr Form legacy_raw_store_extended{"ed,x1,e2", by_funct7, none, {},   x1,     e2,   ed};
constexpr Form bulk                {"xd,x1,x2,x3", by_funct2,  none, xd,    x2,     e2,   {}, x1, x3};
// clang-format on

constexpr std::uint32_t encoding(unsigned opcode, unsigned funct3, unsigned funct7 = 0) {
  return funct7 << 25 | funct3 << 12 | opcode;
}

std::vector<Instruction> table_of(Dialect dialect) {
  using enum Action;
  const bool legacy = dialect == Dialect::legacy;
  std::vector<Instruction> entries{
      {"eaddi", &extended_to_base, encoding(0x7b, 6), add_immediate},
      {"eaddie", &base_to_extended, encoding(0x7b, legacy ? 7 : 5), add_immediate},
      {"eaddix", &extended_to_extended, encoding(0x03, 7), add_immediate},
      {"ele", &load_extended, encoding(0x77, 7), Action::load},
      {"ese", &store_extended, encoding(0x7b, legacy ? 5 : 7), Action::store},
      {"erle", &raw_load_extended, legacy ? encoding(0x33, 4, 0x21) : encoding(0x33, 7, 0x55),
       Action::load},
  };
  if (legacy) {
    entries.push_back({"erse", &legacy_raw_store_extended, encoding(0x33, 3, 0x23), Action::store});
    entries.push_back({"elq", &xbgas::load, encoding(0x77, 6), Action::load, 16});
    entries.push_back({"esq", &xbgas::store, encoding(0x7b, 4), Action::store, 16});
  } else {
    entries.push_back({"erse", &raw_store_extended, encoding(0x33, 7, 0x22), Action::store});
    entries.push_back({"elwu", &xbgas::load, encoding(0x77, 6), Action::load, 4, false});
  }
  const std::array<std::string, 4> suffixes{"b", "h", "w", "d"};
  const std::array<std::tuple<std::string, unsigned, Action>, 9> atomics{{
      {"add", 0x00, add},
      {"swap", 0x01, swap},
      {"xor", 0x04, bitwise_xor},
      {"or", 0x08, bitwise_or},
      {"and", 0x0c, bitwise_and},
      {"min", 0x10, min},
      {"max", 0x14, max},
      {"minu", 0x18, min_unsigned},
      {"maxu", 0x1c, max_unsigned},
  }};
  const std::array<std::tuple<std::string, unsigned, Action>, 7> legacy_atomics{{
      {"xor", 1, bitwise_xor},
      {"and", 2, bitwise_and},
      {"or", 3, bitwise_or},
      {"min", 4, min_unsigned},
      {"max", 5, max_unsigned},
      {"cas", 6, compare_swap},
      {"add", 7, add},
  }};

  for (unsigned code = 0; code < suffixes.size(); ++code) {
    const std::string& w = suffixes[code];
    const auto entry = [&](std::string mnemonic, const Form& form, std::uint32_t match,
                           Action action, bool is_signed = true) {
      entries.push_back({std::move(mnemonic), &form, match, action,
                         static_cast<std::uint8_t>(1U << code), is_signed});
    };
    entry("el" + w, xbgas::load, encoding(0x77, code), Action::load);
    entry("es" + w, xbgas::store, encoding(0x7b, code), Action::store);
    entry("erl" + w, raw_load, encoding(0x33, code, 0x55), Action::load);
    entry("ers" + w, legacy ? legacy_raw_store : raw_store, encoding(0x33, code, 0x22),
          Action::store);
    entry("ebl" + w, bulk, encoding(0x5b, code, 3), bulk_load);
    entry("ebs" + w, bulk, encoding(0x5b, code, 2), bulk_store);
    if (code < 2) {
      entry("el" + w + "u", xbgas::load, encoding(0x77, code + 4), Action::load, false);
      entry("erl" + w + "u", raw_load, encoding(0x33, code + 4, 0x55), Action::load, false);
      continue;
    }
    entry("elr." + w, reserve, encoding(0x6b, code, 0x02 << 2), load_reserved);
    entry("esc." + w, atomic, encoding(0x6b, code, 0x03 << 2), store_conditional);
    // No xBGAS has this one. It is to amocas of Zacas what the others are to extension A.
    entry("eamocas." + w, compare_and_swap, encoding(0x6b, code, 0x05 << 2), compare_swap);
    for (const auto& [name, funct5, action] : atomics) {
      entry(("eamo" + name).append(".").append(w), atomic, encoding(0x6b, code, funct5 << 2),
            action);
    }
    if (!legacy) continue;
    for (const auto& [name, funct7, action] : legacy_atomics) {
      entry(("eamo" + name).append(".").append(w), legacy_atomic, encoding(0x6b, code + 4, funct7),
            action);
    }
  }
  return entries;
}

std::uint64_t read(Operand operand, std::uint32_t bits, const Hart& hart) {
  if (operand.file == File::none) return 0;
  return (operand.file == File::base ? hart.x : hart.e)[operand.number(bits)];
}

void write(File file, unsigned number, std::uint64_t value, Hart& hart) {
  if (file == File::base) hart.set_x(number, value);
  if (file == File::extended) hart.e[number] = value;
}

template <const Form& form>
std::uint64_t execute_add_immediate(void* processor, std::uint64_t word, Address pc) {
  Hart& hart = Hart::of(processor);
  const auto bits = static_cast<std::uint32_t>(word);
  const std::uint64_t sum = read(form.address, bits, hart) + Fields{bits}.i_immediate();
  write(form.result.file, form.result.number(bits), sum, hart);
  return pc + 4;
}

}  // namespace

const std::vector<Instruction>& table(Dialect dialect) {
  static const std::array tables{table_of(Dialect::rev), table_of(Dialect::legacy)};
  return tables.at(static_cast<std::size_t>(dialect));
}

const Instruction* find(std::uint32_t bits, Dialect dialect) {
  const std::vector<Instruction>& entries = table(dialect);
  const auto found = std::ranges::find_if(
      entries, [&](const Instruction& entry) { return (bits & entry.form->mask) == entry.match; });
  return found == entries.end() ? nullptr : &*found;
}

BaseRegisters Instruction::base_registers(std::uint32_t bits) const {
  BaseRegisters registers{form->result.file == File::base ? form->result.number(bits) : 0, 0};
  for (const Operand source :
       {form->address, form->value, form->buffer, form->count, form->desired}) {
    if (source.file == File::base) registers.sources |= std::uint64_t{1} << source.number(bits);
  }
  return registers;
}

Semantics Instruction::semantics() const {
  if (form == &extended_to_base) return execute_add_immediate<extended_to_base>;
  if (form == &base_to_extended) return execute_add_immediate<base_to_extended>;
  if (form == &extended_to_extended) return execute_add_immediate<extended_to_extended>;
  return nullptr;
}

Operation Instruction::resolve(std::uint32_t bits, const Hart& hart) const {
  const Fields word{bits};
  const std::int64_t offset = form->immediate == i   ? word.i_immediate()
                              : form->immediate == s ? word.s_immediate()
                                                     : 0;
  return {
      .action = action,
      .width = has_upper_half() ? std::uint8_t{8} : width,
      .is_signed = is_signed,
      .acquire = takes_ordering() && word.acquire(),
      .release = takes_ordering() && word.release(),
      .desired_in_memory = action == Action::compare_swap && form->desired.file == File::none,
      .result_file = form->result.file,
      .result_register = static_cast<std::uint8_t>(form->result.number(bits)),
      .space = read(form->space, bits, hart),
      .address = read(form->address, bits, hart) + offset,  // No carry into the namespace.
      .value = read(is_bulk(action) ? form->count : form->value, bits, hart),
      .buffer = read(form->buffer, bits, hart),
      .desired = read(form->desired, bits, hart),
  };
}

Operation Instruction::upper_half(std::uint32_t bits, const Hart& hart) const {
  Operation half = resolve(bits, hart);
  half.address += half.width;
  half.value = hart.e[form->value.number(bits)];
  if (half.result_file == File::base) half.result_file = File::extended;
  return half;
}

std::uint64_t combine(Action action, unsigned width, std::uint64_t old, std::uint64_t operand) {
  // Sign extension keeps the unsigned order of two words too.
  const std::int64_t left = sign_extend(old, 8 * width);
  const std::int64_t right = sign_extend(operand, 8 * width);
  // clang-format off
  switch (action) {
    case Action::add: return old + operand;
    case Action::bitwise_xor: return old ^ operand;
    case Action::bitwise_and: return old & operand;
    case Action::bitwise_or: return old | operand;
    case Action::min: return std::min(left, right);
    case Action::max: return std::max(left, right);
    case Action::min_unsigned: return std::min<std::uint64_t>(left, right);
    case Action::max_unsigned: return std::max<std::uint64_t>(left, right);
    default: return operand;
  }
  // clang-format on
}

void write_result(const Operation& operation, std::uint64_t value, Hart& hart) {
  if (operation.is_signed) value = sign_extend(value, 8 * operation.width);
  write(operation.result_file, operation.result_register, value, hart);
}

}  // namespace farside::isa::xbgas
