// The element width that each register is laid out for. Consecutive elements lie in consecutive
// lanes, so a register's bytes are spread differently for each width, and the lanes can use one at
// another width only after a reshuffle. Memory and the mask unit can read any layout.
#pragma once

#include <algorithm>
#include <array>

#include "isa/vector.h"

namespace farside {

class Layouts {
 public:
  explicit Layouts(unsigned register_bits) : register_bits_(register_bits) {}

  // Each register that must be reshuffled before the instruction, as one bit.
  std::uint32_t misfits(const isa::VectorInstruction& instruction) const {
    const isa::VectorOperand& vd = instruction.destination;
    const bool overwrites = instruction.begin == 0 && !instruction.accumulates &&
                            instruction.reduction == isa::VectorInstruction::Reduction::none &&
                            std::uint64_t{instruction.end} * instruction.fields * vd.width >=
                                std::uint64_t{vd.count} * register_bits_;
    const std::uint32_t kept = overwrites ? 0 : misfits(vd);
    if (!reads_in_lanes(instruction)) return kept;
    return kept | misfits(instruction.sources[0]) | misfits(instruction.sources[1]);
  }

  // The instruction has issued, after its reshuffles.
  void note(const isa::VectorInstruction& instruction) {
    const isa::VectorOperand& vd = instruction.destination;
    if (instruction.kind == Kind::copy) {
      const std::uint8_t width = widths_[instruction.sources[0].first];
      std::fill_n(&widths_[vd.first], vd.count, width);
      return;
    }
    if (reads_in_lanes(instruction)) {
      for (const isa::VectorOperand& source : instruction.sources) set(source);
    }
    set(vd);
  }

 private:
  using Kind = isa::VectorInstruction::Kind;

  static bool reads_in_lanes(const isa::VectorInstruction& instruction) {
    return !instruction.is_memory() && instruction.kind != Kind::copy &&
           instruction.kind != Kind::permute;
  }

  std::uint32_t misfits(const isa::VectorOperand& operand) const {
    std::uint32_t found = 0;
    if (operand.width == isa::VectorOperand::mask) return found;
    for (unsigned number = operand.first; number < operand.first + operand.count; ++number) {
      if (widths_[number] != operand.width && widths_[number] != 0) found |= 1U << number;
    }
    return found;
  }

  void set(const isa::VectorOperand& operand) {
    if (operand.width == isa::VectorOperand::mask) return;
    for (unsigned index = 0; index < operand.count; ++index) {
      widths_[operand.first + index] = operand.width;
    }
  }

  unsigned register_bits_;
  std::array<std::uint8_t, 32> widths_{};  // 0 until a register is first used.
};

}  // namespace farside
