// The live counters that libraries read. It watches the memory port, so it is the same under either
// memory model: its own copy of the L2's tags tells it which accesses go on to DRAM.
//
// It costs host time, so it counts only from when a library first reads a counter.
#pragma once

#include <vector>

#include "components/alloc/settings.h"

namespace farside::alloc {

class Telemetry final : public MemoryPort {
 public:
  // Loads halve this often.
  static constexpr Cycle window = 32768;

  Telemetry(const Geometry& geometry, Clock clock);
  void connect(MemoryPort& below) { below_ = &below; }
  Cycle access(const MemoryRequest& request) override;

  // A frame's bank is frame / frames_per_row % banks, and its colour is frame % colours. Where rows
  // are smaller than a frame or there are several channels, a "bank" is the group of banks that a
  // frame spans. Banks are counted through all the ranks.
  const std::uint64_t frames_per_row, banks, colours;

  // DRAM accesses of late.
  std::uint64_t bank_load(std::uint64_t bank, Cycle now);
  // In percent of the data bus.
  std::uint64_t bandwidth(Cycle now);
  // In percent of the lines in the colour's sets.
  std::uint64_t occupancy(std::uint64_t colour, Cycle now);

 private:
  void catch_up(Cycle now);
  void look_up(const MemoryRequest& request);
  void count(Address line) { ++loads_[line / page_size / frames_per_row % banks]; }

  MemoryPort* below_ = nullptr;
  Bytes line_;
  std::uint64_t ways_, sets_;
  double lines_per_cycle_;
  Cycle window_began_ = 0;
  // By set, from the most recently used: the line's address, with `present` and `dirty` below it.
  std::vector<std::uint64_t> tags_;
  std::vector<std::uint64_t> loads_, lines_held_;
};

}  // namespace farside::alloc
