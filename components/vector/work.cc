// The figures are those of Ara2's RTL, unless they are marked as assumptions.
#include "components/vector/work.h"

#include <algorithm>
#include <bit>

namespace farside {
namespace {

using Instruction = isa::VectorInstruction;
using Kind = Instruction::Kind;

constexpr Cycle slide_stages = 2;
constexpr Cycle mask_stages = 2;
constexpr Cycle lane_to_lane = 4;   // A partial result, out through the slide unit and back.
constexpr Cycle bits_scanned = 16;  // In a cycle.

Cycle log2_of(std::uint64_t value) { return std::bit_width(value - 1); }

// A row is one 64-bit word in every lane.
Cycle rows_of(std::uint64_t bits, const VectorParams& params) {
  return std::max<Cycle>((bits + 64 * params.lanes - 1) >> (6 + log2_of(params.lanes)), 1);
}

// The divider yields three bits of a significand each cycle, and takes two to start and stop.
Cycle floating_divide_cycles(unsigned width) { return width == 64 ? 21 : width == 32 ? 11 : 7; }

void add_reduction(Work& work, const Instruction& instruction, const VectorParams& params) {
  work.uses_slide = true;
  work.chains = false;
  const Cycle step = work.stages + 1;
  if (instruction.reduction == Instruction::Reduction::ordered) {
    work.busy = (instruction.end - instruction.begin) * (work.stages + lane_to_lane);
    return;
  }
  // The partial sums in a lane's pipeline, then the lanes, then the elements of one word.
  work.tail = log2_of(std::min(work.busy, step)) * step +
              (log2_of(params.lanes) + 1) * (work.stages + lane_to_lane) +
              log2_of(64 / instruction.destination.width) * step;
}

}  // namespace

Work work_of(const Instruction& instruction, std::uint64_t offset, const VectorParams& params) {
  const auto& [vs2, vs1] = instruction.sources;
  const isa::VectorOperand& vd = instruction.destination;
  const unsigned width = std::max({vd.width, vs2.width, vs1.width});
  const std::uint64_t elements = instruction.end - instruction.begin;
  Cycle rows = rows_of(elements * width, params);
  Work work{.uses_mask = instruction.masked,
            .reads = vs2.registers() | vs1.registers() | (instruction.masked ? 1U : 0U),
            .writes = vd.registers(),
            .busy = rows};
  // With no operand to hold back, nothing could slow it to the pace of an earlier instruction.
  if (work.reads == 0 && !instruction.accumulates) work.awaited = work.writes;

  const auto use = [&](Pipe pipe, Cycle stages) { work.pipe = pipe, work.stages = stages; };
  switch (instruction.kind) {
    case Kind::multiply:
      use(Pipe::fpu, width == 8 ? 0 : 1);
      break;
    case Kind::divide:  // One element at a time. An assumption: half of the bits take a cycle.
      use(Pipe::fpu, 1);
      work.iterates = true;
      work.busy = divide_up(elements, params.lanes) * (width / 2 + 2);
      break;
    case Kind::floating:
      use(Pipe::fpu, params.floating - log2_of(64 / std::max(width, 16U)));
      break;
    case Kind::floating_simple:
      use(Pipe::fpu, 1);
      break;
    case Kind::convert:
      use(Pipe::fpu, 2);
      break;
    case Kind::floating_divide:
      use(Pipe::fpu, 3);
      work.iterates = true;
      work.busy *= floating_divide_cycles(width);
      break;
    case Kind::slide_up:
    case Kind::slide_down:  // One pass for each power of two in the offset.
      use(Pipe::slide, slide_stages);
      work.awaited = vs2.registers() | (instruction.kind == Kind::slide_up ? work.writes : 0);
      if (instruction.kind == Kind::slide_up) {
        rows = rows_of((elements - std::min(offset, elements)) * width, params);
      }
      work.busy = rows * std::max(std::popcount(offset), 1);
      // Each row of the result then comes from two of the source, a cycle apiece.
      if (offset * width % (64 * params.lanes) != 0) work.busy += rows;
      break;
    case Kind::permute:
      use(Pipe::mask, mask_stages);
      work.busy = elements;
      break;
    case Kind::iota:
      use(Pipe::mask, mask_stages);
      work.busy = divide_up(elements, std::max<Cycle>(params.lanes / 2, 2));
      break;
    case Kind::scan:
      use(Pipe::mask, mask_stages);
      work.busy = std::max<Cycle>(divide_up(elements, bits_scanned), 1);
      break;
    case Kind::to_scalar:
      use(Pipe::scalar, 0);
      break;
    case Kind::load:
    case Kind::store:
      use(instruction.kind == Kind::load ? Pipe::load : Pipe::store, 0);
      break;
    default:
      break;
  }
  if (instruction.reduction != Instruction::Reduction::none) {
    add_reduction(work, instruction, params);
  }
  if (vd.width == isa::VectorOperand::mask) {  // The mask unit gathers the bits, then writes them.
    work.uses_mask = true;
    work.chains = false;
    if (work.pipe != Pipe::mask) work.tail = mask_stages;
  }
  return work;
}

Work reshuffle_of(unsigned number, unsigned register_bits, const VectorParams& params) {
  const std::uint32_t bit = 1U << number;
  return {.pipe = Pipe::slide,
          .reads = bit,
          .writes = bit,
          .awaited = bit,
          .busy = rows_of(register_bits, params),
          .stages = slide_stages};
}

}  // namespace farside
