// What an instruction asks of the lanes: which pipe, which registers and for how long.
#pragma once

#include <cstdint>

#include "components/vector/vector_params.h"
#include "isa/vector.h"

namespace farside {

enum class Pipe : std::uint8_t { alu, fpu, slide, mask, load, store, scalar };
inline constexpr unsigned pipe_count = 7;

struct Work {
  Pipe pipe = Pipe::alu;
  bool uses_slide = false;  // It takes a place in that unit's queue too.
  bool uses_mask = false;
  bool iterates = false;  // It shares the FPU with nothing else.
  bool chains = true;     // Its results can be read as they come.
  // One bit a register.
  std::uint32_t reads = 0, writes = 0;
  std::uint32_t awaited = 0;  // It does not issue until their earlier users are done.
  Cycle busy = 1;             // Taking in operands.
  Cycle stages = 0;           // Pipeline registers in its pipe.
  Cycle tail = 0;             // Further cycles that it holds the pipe for, as a reduction does.
};

// `offset` is a slide's, in elements.
Work work_of(const isa::VectorInstruction& instruction, std::uint64_t offset,
             const VectorParams& params);

// Laying one register out for another element width, which is a slide of all of it by nothing.
Work reshuffle_of(unsigned number, unsigned register_bits, const VectorParams& params);

}  // namespace farside
