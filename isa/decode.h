// What timing needs to know of an RV64GCV or xBGAS instruction: its kind and its registers.
// Whether it is legal, and what it computes, is for Spike or the xBGAS table to say.
#pragma once

#include <cstdint>

#include "isa/xbgas.h"

namespace farside::isa {

// clang-format off
enum class Kind : std::uint8_t {
  // These flow through the pipeline.
  integer, multiply, divide, floating, floating_divide, load, store,
  // These choose the next pc.
  branch, jump, call, indirect_jump, indirect_call, function_return,
  // These need more than the pipeline.
  atomic, load_reserved, store_conditional, fence, fence_i, csr, counter, system_call,
  wait_for_store, vector, xbgas,
};
// clang-format on

constexpr bool is_memory(Kind kind) { return kind == Kind::load || kind == Kind::store; }
constexpr bool is_special(Kind kind) { return kind >= Kind::atomic; }
constexpr bool ends_block(Kind kind) { return kind >= Kind::branch; }

// Registers are numbered x0 to x31, then f0 to f31.
inline constexpr unsigned first_float_register = 32;

struct Decoded {
  Kind kind = Kind::integer;
  std::uint8_t length = 4;
  std::uint8_t destination = 0;  // 0 for none.
  std::uint64_t sources = 0;     // One bit a register, never x0.
  // A scalar access covers `size` bytes at x[base] + offset.
  std::uint8_t base = 0;
  std::uint8_t size = 0;
  std::int16_t offset = 0;  // For a branch, only its sign.
  const xbgas::Instruction* xbgas = nullptr;
};

constexpr bool is_compressed(std::uint32_t bits) { return (bits & 3) != 3; }

Decoded decode(std::uint32_t bits, xbgas::Dialect dialect);

}  // namespace farside::isa
