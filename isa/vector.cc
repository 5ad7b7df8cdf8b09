#include "isa/vector.h"

#include <algorithm>

#include "isa/fields.h"

namespace farside::isa {
namespace {

using Kind = VectorInstruction::Kind;
using Reduction = VectorInstruction::Reduction;
using Addressing = VectorInstruction::Addressing;
using Offset = VectorInstruction::Offset;

// An operand's size, relative to SEW and LMUL. The `first` ones are element 0 of one register.
// clang-format off
enum Size : std::uint8_t {
  eighth, quarter, half, same, twice, sixteen_bits, first, first_twice, mask, absent,
};
// clang-format on

// One row of the specification's opcode table. `vs1` applies to the .vv encoding alone.
struct Form {
  Kind kind;
  Size vd = same, vs2 = same, vs1 = same;
  Reduction reduction = Reduction::none;
  bool accumulates = false;
};

constexpr Form reduce(Kind kind, Size result, Reduction order = Reduction::unordered) {
  return {kind, result, same, result, order};
}
constexpr Form accumulate(Kind kind, Size result) {
  return {kind, result, same, same, Reduction::none, true};
}
// With no mask, a merge is a move.
constexpr Form merge(Fields word) {
  return {Kind::integer, same, word.at(25, 25) != 0 ? absent : same};
}

// OPIVV, OPIVX and OPIVI.
Form integer_form(Fields word, bool two_vectors) {
  const unsigned code = word.at(31, 26);
  if (code == 0x0c) return {Kind::permute};
  if (code == 0x0e)
    return two_vectors ? Form{Kind::permute, same, same, sixteen_bits} : Form{Kind::slide_up};
  if (code == 0x0f) return {Kind::slide_down};
  if (code == 0x17) return merge(word);
  if (code == 0x11 || code == 0x13 || code >> 3 == 3) return {Kind::integer, mask};
  if (code == 0x27) return {word.funct3() == 3 ? Kind::copy : Kind::multiply};
  if (code >= 0x30) return reduce(Kind::integer, first_twice);
  return {Kind::integer, same, code >= 0x2c ? twice : same};
}

// OPMVV and OPMVX.
Form mask_and_multiply_form(Fields word, bool two_vectors) {
  const unsigned code = word.at(31, 26), variant = word.rs1();
  if (code < 0x08) return reduce(Kind::integer, first);
  if (code == 0x0e || code == 0x0f) return {code == 0x0e ? Kind::slide_up : Kind::slide_down};
  if (code == 0x10) {
    if (!two_vectors) return {Kind::integer, first, absent};
    return variant == 0 ? Form{Kind::to_scalar, absent, first, absent}
                        : Form{Kind::scan, absent, mask, absent};
  }
  if (code == 0x12) {  // Extensions.
    return {Kind::integer, same, variant < 4 ? eighth : variant < 6 ? quarter : half, absent};
  }
  if (code == 0x14) {
    if (variant < 0x10) return {Kind::iota, mask, mask, absent};
    return {Kind::iota, same, variant == 0x10 ? mask : absent, absent};
  }
  if (code < 0x17) return {Kind::integer};
  if (code == 0x17) return {Kind::permute, same, same, mask};
  if (code < 0x20) return {Kind::integer, mask, mask, mask};
  if (code < 0x28) return {code < 0x24 ? Kind::divide : Kind::multiply};
  if (code < 0x30) return accumulate(Kind::multiply, same);
  if (code < 0x38) return {Kind::integer, twice, code < 0x34 ? same : twice};
  return code < 0x3c ? Form{Kind::multiply, twice} : accumulate(Kind::multiply, twice);
}

// OPFVV and OPFVF.
Form floating_form(Fields word, bool two_vectors) {
  const unsigned code = word.at(31, 26), variant = word.rs1();
  // clang-format off
  switch (code) {
    case 0x01: return reduce(Kind::floating, first);
    case 0x03: return reduce(Kind::floating, first, Reduction::ordered);
    case 0x05: case 0x07: return reduce(Kind::floating_simple, first);
    case 0x31: return reduce(Kind::floating, first_twice);
    case 0x33: return reduce(Kind::floating, first_twice, Reduction::ordered);
    case 0x04: case 0x06: case 0x08: case 0x09: case 0x0a: return {Kind::floating_simple};
    case 0x0e: return {Kind::slide_up};
    case 0x0f: return {Kind::slide_down};
    case 0x10: return two_vectors ? Form{Kind::to_scalar, absent, first, absent}
                                  : Form{Kind::integer, first, absent};
    case 0x12: return {Kind::convert, variant >> 3 == 1 ? twice : same,
                       variant >> 3 == 2 ? twice : same, absent};
    case 0x13: return {variant == 0 ? Kind::floating_divide : Kind::floating_simple, same, same,
                       absent};
    case 0x17: return merge(word);
    case 0x20: case 0x21: return {Kind::floating_divide};
    case 0x34: case 0x36: return {Kind::floating, twice, twice};
    default: break;
  }
  // clang-format on
  if (code >> 3 == 3) return {Kind::floating_simple, mask};
  if (code >> 3 == 5 || code >= 0x3c) return accumulate(Kind::floating, code < 0x30 ? same : twice);
  return {Kind::floating, code < 0x30 ? same : twice};
}

int width_shift(std::uint64_t vtype) { return 3 + static_cast<int>(vtype >> 3 & 3); }

VectorOperand group(unsigned number, unsigned count, int shift) {
  return {static_cast<std::uint8_t>(number),
          static_cast<std::uint8_t>(std::min(count, 32 - number)),
          static_cast<std::uint8_t>(1U << shift)};
}

// The group that holds VLMAX elements of 2^shift bits, `fields` times over.
VectorOperand elements(unsigned number, int shift, std::uint64_t vtype, unsigned fields = 1) {
  const int registers = std::max(lmul_shift(vtype) + shift - width_shift(vtype), 0);
  return group(number, fields << registers, std::clamp(shift, 3, 6));
}

VectorOperand operand(unsigned number, Size size, std::uint64_t vtype) {
  const int sew = width_shift(vtype);
  if (size <= twice) return elements(number, sew + size - same, vtype);
  if (size == sixteen_bits) return elements(number, 4, vtype);
  if (size == absent) return {};
  return group(number, 1, size == mask ? 0 : std::min(sew + size - first, 6));
}

void decode_arithmetic(VectorInstruction& decoded, Fields word, std::uint64_t vtype,
                       unsigned register_bits) {
  const unsigned family = word.funct3();
  const bool two_vectors = family < 3;
  const bool integer = family == 0 || family == 3 || family == 4;
  const Form form = integer           ? integer_form(word, two_vectors)
                    : family % 4 == 2 ? mask_and_multiply_form(word, two_vectors)
                                      : floating_form(word, two_vectors);
  decoded.kind = form.kind;
  decoded.reduction = form.reduction;
  decoded.accumulates = form.accumulates;
  if (integer) decoded.offset = family == 3 ? Offset::immediate : Offset::scalar;
  if (form.kind == Kind::copy) {
    const unsigned count = word.rs1() % 8 + 1;
    decoded.destination = group(word.rd(), count, width_shift(vtype));
    decoded.sources[0] = group(word.rs2(), count, width_shift(vtype));
    decoded.end = count * register_bits >> width_shift(vtype);
    return;
  }
  decoded.destination = operand(word.rd(), form.vd, vtype);
  decoded.sources[0] = operand(word.rs2(), form.vs2, vtype);
  if (two_vectors) decoded.sources[1] = operand(word.rs1(), form.vs1, vtype);
  if (form.kind == Kind::to_scalar) decoded.end = 1;
  if (form.vd == first && form.vs2 == absent) decoded.end = std::min(decoded.end, 1U);
}

void decode_access(VectorInstruction& decoded, Fields word, std::uint64_t vtype,
                   unsigned register_bits) {
  constexpr unsigned whole_registers = 0x08, whole_mask = 0x0b;
  const int shift = 3 + word.funct3() % 4;
  const unsigned mode = word.at(27, 26), fields = word.at(31, 29) + 1;
  VectorOperand data;
  if (mode == 0 && word.rs2() == whole_registers) {
    data = group(word.rd(), fields, shift);
    decoded.end = fields * register_bits >> shift;
  } else if (mode == 0 && word.rs2() == whole_mask) {
    data = group(word.rd(), 1, 3);
    decoded.end = (decoded.end + 7) / 8;
  } else {
    const bool indexed = mode % 2 == 1;
    data = elements(word.rd(), indexed ? width_shift(vtype) : shift, vtype, fields);
    decoded.fields = static_cast<std::uint8_t>(fields);
    if (mode != 0) decoded.addressing = indexed ? Addressing::indexed : Addressing::strided;
    if (indexed) {
      decoded.sources[0] = elements(word.rs2(), shift, vtype);
      // Only an illegal group is too short.
      decoded.end = std::min(decoded.end, decoded.sources[0].count * register_bits >> shift);
    }
  }
  decoded.kind = word.opcode() == 0x27 ? Kind::store : Kind::load;
  (decoded.kind == Kind::store ? decoded.sources[1] : decoded.destination) = data;
}

}  // namespace

VectorInstruction decode_vector(std::uint32_t bits, const VectorShape& shape,
                                unsigned register_bits) {
  const Fields word{bits};
  const bool accesses = word.opcode() != 0x57;
  VectorInstruction decoded;
  if (!accesses && word.funct3() == 7) return decoded;
  decoded.masked = word.at(25, 25) == 0;
  decoded.end = static_cast<std::uint32_t>(shape.vl);
  (accesses ? decode_access : decode_arithmetic)(decoded, word, shape.vtype, register_bits);
  decoded.begin = static_cast<std::uint32_t>(std::min<std::uint64_t>(shape.vstart, decoded.end));
  return decoded;
}

}  // namespace farside::isa
