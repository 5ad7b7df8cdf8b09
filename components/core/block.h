// A basic block, decoded once into what the pipeline needs. It starts within one cache line.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isa/decode.h"
#include "isa/hart.h"

namespace farside {

// x0 never waits, so its place in register masks stands for the one iterative divider.
inline constexpr unsigned divider = 0;

struct Op {
  isa::Semantics execute;
  std::uint64_t uses;  // It waits for these: its sources, its destination, and perhaps the divider.
  std::uint32_t bits;
  std::int16_t offset;
  std::uint16_t issue;  // Its cycle within the block when nothing outside delays it.
  std::uint16_t latency;
  std::uint8_t base;
  std::uint8_t destination;
  std::uint8_t size;     // Of a scalar access; otherwise 0.
  std::uint8_t reading;  // 1 for a load.
  std::uint8_t length;
  isa::Kind kind;
};

// What a stretch of instructions adds to the statistics when all its accesses hit.
struct Tally {
  std::uint64_t instructions = 0;
  std::uint64_t reads = 0;
  std::uint64_t writes = 0;
  std::uint64_t fetches = 0;
  std::uint64_t load_use_stalls = 0;
  std::uint64_t execute_stalls = 0;

  void add(const Tally& other, std::uint64_t times) {
    instructions += times * other.instructions;
    reads += times * other.reads;
    writes += times * other.writes;
    load_use_stalls += times * other.load_use_stalls;
    execute_stalls += times * other.execute_stalls;
  }
};

struct Block {
  Address pc = 1;  // No instruction has an odd address.
  Address end = 0;
  const Op* first = nullptr;
  const Op* last = nullptr;  // Past the ops that flow through the pipeline.
  std::uint64_t uses = 0;
  std::uint32_t cycles = 0;
  std::uint32_t function = 0;
  isa::Kind exit = isa::Kind::integer;  // Of the final op. If it is special, `last` points at it.
  std::uint8_t exit_length = 0;
  bool backward = false;  // Of a final branch.
  // The blocks that last followed this one: the second by a taken branch, the first otherwise.
  mutable std::array<const Block*, 2> next{};
  // What the running batch has done with the block. Nothing can evict its code within a batch, so
  // it is looked up once, and the core collects all this when the batch ends.
  mutable struct Visits {
    std::uint64_t whole = 0;
    Cycle fetched = 0;
    Cycle* page_stamp = nullptr;  // Null until it has been fetched.
    Cycle* line_stamp = nullptr;
  } visits;
  std::vector<const Op*> carried;  // Those whose results are not ready when the block ends.
  Tally tally;
  const isa::xbgas::Instruction* xbgas = nullptr;
  std::vector<Op> ops;
};

}  // namespace farside
