// When instructions issue and when their results are written, worked out once for each instruction.
//
// Instructions issue in order into a window and their pipe's queue. Dependent ones chain through
// the register file: while an earlier user of a register runs, a later one takes a row of operands
// only in the cycle after the earlier one wrote a row. Bank conflicts are left out.
//
// A time may be `unknown`, and then so is every time that follows from it.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "components/base/memory_port.h"
#include "components/vector/work.h"

namespace farside {

// The cycles in which an instruction writes its first and last rows.
struct Span {
  Cycle first = 0, last = 0;
};

// When the last few users of something leave it, which they do in order.
class Places {
 public:
  explicit Places(std::size_t count = 1) : leaves_(count) {}

  Cycle free() const { return leaves_[next_]; }
  void take(Cycle until) {
    leaves_[next_] = until;
    if (++next_ == leaves_.size()) next_ = 0;
  }

 private:
  std::vector<Cycle> leaves_;
  std::size_t next_ = 0;
};

class Sequencer {
 public:
  // Counted from the registers in Ara2's RTL.
  static constexpr Cycle issue_to_read = 3;
  static constexpr Cycle read_to_pipe = 2;
  static constexpr Cycle read_to_write = read_to_pipe + 1;  // Plus the pipe's stages.
  static constexpr Cycle write_to_done = 2;

  explicit Sequencer(const VectorParams& params);

  // When work that arrives at `offered` can issue.
  Cycle earliest(const Work& work, Cycle offered) const;
  // When the registers allow it to read its first and its last operands.
  Span operands(const Work& work, Cycle issued) const;
  // Issues work to the lanes.
  Span run(const Work& work, Cycle issued);
  // Issues a load or store, which the load-store unit has timed.
  void record(const Work& work, Span span);

  Cycle idle() const { return idle_; }

 private:
  struct Line {
    Places queue;
    Cycle free = 0;     // For the next instruction's first read.
    Cycle drained = 0;  // The same, if that must not overtake.
    Cycle stages = 0;
    bool iterates = false;
  };

  template <class Visit>
  void each_hazard(std::uint32_t reads, std::uint32_t writes, Visit visit) const;
  Line& line(Pipe pipe) { return lines_[static_cast<std::size_t>(pipe)]; }
  const Line& line(Pipe pipe) const { return lines_[static_cast<std::size_t>(pipe)]; }

  std::vector<Cycle> window_;  // When each place is free; the first is the earliest.
  std::array<Line, pipe_count> lines_;
  std::array<Span, 32> writers_{}, readers_{};  // The latest of each register.
  Cycle idle_ = 0;
};

}  // namespace farside
