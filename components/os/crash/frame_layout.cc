#include "components/os/crash/frame_layout.h"

#include <deque>
#include <set>

#include "isa/decode.h"
#include "isa/fields.h"
#include "isa/registers.h"

namespace farside {
namespace {

using isa::Fields;
using isa::Kind;
using isa::sign_extend;
namespace reg = isa::reg;

constexpr std::size_t most_instructions = 1 << 16;  // Followed in one function.

struct Value {
  enum Basis : std::uint8_t { unknown, constant, in_frame, first_ra, first_fp };

  Basis basis = unknown;
  std::int64_t number = 0;

  Value operator+(Value other) const {
    std::int64_t sum = 0;
    if (__builtin_add_overflow(number, other.number, &sum)) return {};
    if (other.basis == constant && (basis == constant || basis == in_frame)) return {basis, sum};
    return basis == constant && other.basis == in_frame ? Value{in_frame, sum} : Value{};
  }
  Value operator-() const {
    return basis == constant ? Value{constant, ~number} + Value{constant, 1} : Value{};
  }
};

Value constant(std::int64_t number) { return {Value::constant, number}; }

struct Path {
  Address pc;
  std::array<Value, 32> x;
  std::optional<std::int64_t> saved_ra, saved_fp;

  FrameLayout layout() const {
    const Value sp = x[reg::sp], fp = x[reg::fp];
    return {sp.basis == Value::in_frame ? std::optional(sp.number) : std::nullopt,
            fp.basis == Value::in_frame && fp.number == 0, x[reg::ra].basis == Value::first_ra,
            saved_ra, saved_fp};
  }
};

// The results of the instructions that compilers size a frame with.
Value compressed_result(Fields op, const Path& path) {
  const Value self = path.x[op.rd()],
              small = constant(sign_extend(op.at(12, 12) << 5 | op.at(6, 2), 6));
  switch (op.at(1, 0) << 3 | op.at(15, 13)) {
    case 000:  // c.addi4spn
      return path.x[reg::sp] +
             constant(op.at(10, 7) << 6 | op.at(12, 11) << 4 | op.at(5, 5) << 3 | op.at(6, 6) << 2);
    case 010:  // c.addi and c.addiw
    case 011:
      return self + small;
    case 012:  // c.li
      return small;
    case 013:  // c.lui and c.addi16sp
      if (op.rd() != reg::sp) return constant(small.number * 4096);
      return self + constant(sign_extend(op.at(12, 12) << 9 | op.at(4, 3) << 7 | op.at(5, 5) << 6 |
                                             op.at(2, 2) << 5 | op.at(6, 6) << 4,
                                         10));
    case 024:  // c.mv and c.add
      if (op.at(6, 2) == 0) return {};
      return path.x[op.at(6, 2)] + (op.at(12, 12) != 0 ? self : constant(0));
    default:
      return {};
  }
}

Value result_of(Fields op, const Path& path) {
  constexpr unsigned addi = 0x13, addiw = 0x1b, add = 0x33, lui = 0x37, subtracts = 0x20;
  if (isa::is_compressed(op.bits)) return compressed_result(op, path);
  if (op.opcode() == lui) return constant(sign_extend(op.bits & ~0xfffU, 32));
  if (op.funct3() != 0) return {};
  if (op.opcode() == addi || op.opcode() == addiw)
    return path.x[op.rs1()] + constant(op.i_immediate());
  if (op.opcode() != add || (op.funct7() & ~subtracts) != 0) return {};
  return path.x[op.rs1()] + (op.funct7() == subtracts ? -path.x[op.rs2()] : path.x[op.rs2()]);
}

std::int64_t displacement(Fields op, Kind kind) {
  const auto bits = [op](unsigned high, unsigned low, unsigned to) {
    return std::uint64_t{op.at(high, low)} << to;
  };
  if (!isa::is_compressed(op.bits)) {
    return kind == Kind::branch
               ? sign_extend(bits(31, 31, 12) | bits(7, 7, 11) | bits(30, 25, 5) | bits(11, 8, 1),
                             13)
               : sign_extend(bits(31, 31, 20) | bits(19, 12, 12) | bits(20, 20, 11) |
                                 bits(30, 25, 5) | bits(24, 21, 1),
                             21);
  }
  return kind == Kind::branch
             ? sign_extend(bits(12, 12, 8) | bits(6, 5, 6) | bits(2, 2, 5) | bits(11, 10, 3) |
                               bits(4, 3, 1),
                           9)
             : sign_extend(bits(12, 12, 11) | bits(8, 8, 10) | bits(10, 9, 8) | bits(6, 6, 7) |
                               bits(7, 7, 6) | bits(2, 2, 5) | bits(11, 11, 4) | bits(5, 3, 1),
                           12);
}

void apply(Fields op, const isa::Decoded& decoded, Path& path) {
  if (decoded.kind == Kind::store && decoded.size == sizeof(Address)) {
    const Value slot = path.x[decoded.base] + constant(decoded.offset);
    for (const unsigned source : {reg::ra, reg::fp}) {
      if (slot.basis != Value::in_frame || (decoded.sources >> source & 1) == 0) continue;
      if (path.x[source].basis == Value::first_ra) path.saved_ra = slot.number;
      if (path.x[source].basis == Value::first_fp && !path.saved_fp) path.saved_fp = slot.number;
    }
  }
  if (decoded.destination != 0 && decoded.destination < isa::first_float_register)
    path.x[decoded.destination] = decoded.kind == Kind::integer ? result_of(op, path) : Value{};
}

}  // namespace

// A frame is the same along every path to an instruction, so the first path found will do.
std::optional<FrameLayout> frame_layout(AddressSpace& space, const SharedCode& code, Address pc) {
  const std::uint32_t function = code.function_at(pc);
  Path entry{code.function_start(function), {constant(0), {Value::first_ra}, {Value::in_frame}}};
  entry.x[reg::fp] = {Value::first_fp};
  std::deque<Path> paths{entry};
  std::set<Address> seen;
  // Stands in for what only a jump table or an exception reaches.
  std::optional<FrameLayout> body;
  while (!paths.empty() && seen.size() < most_instructions) {
    Path path = paths.front();
    paths.pop_front();
    Fields op{};
    const auto bytes = std::as_writable_bytes(std::span(&op.bits, 1));
    if (code.function_at(path.pc) != function || !seen.insert(path.pc).second ||
        !space.read(path.pc, bytes.first(2), Access::execute))
      continue;
    if (!isa::is_compressed(op.bits) && !space.read(path.pc, bytes, Access::execute)) continue;
    const isa::Decoded decoded = isa::decode(op.bits, isa::xbgas::Dialect{});
    if (pc - path.pc < decoded.length) return path.layout();

    const bool calls = decoded.kind == Kind::call || decoded.kind == Kind::indirect_call;
    if ((calls || decoded.kind == Kind::indirect_jump) && !(body && body->saved_ra))
      body = path.layout();
    apply(op, decoded, path);
    if (decoded.kind == Kind::branch || decoded.kind == Kind::jump) {
      paths.push_front(path);
      paths.front().pc += displacement(op, decoded.kind);
    }
    path.pc += decoded.length;
    if (calls) {
      paths.push_back(path);  // Last, because what follows a call that never returns is unrelated.
    } else if (decoded.kind <= Kind::branch || isa::is_special(decoded.kind)) {
      paths.push_front(path);
    }
  }
  if (body) body->ra_is_intact = !body->saved_ra;
  return body;
}

}  // namespace farside
