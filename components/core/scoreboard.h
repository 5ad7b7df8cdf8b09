// When each register's value is ready. The core issues one instruction a cycle, in order, with full
// forwarding and no renaming: an instruction waits for its sources and for its destination.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "components/base/memory_port.h"
#include "components/core/block.h"
#include "components/core/core_stats.h"

namespace farside {

class Scoreboard {
 public:
  struct Wait {
    Cycle until;
    Stall cause = Stall::execute;
  };

  // False only if none of them can be waiting.
  bool may_delay(std::uint64_t registers) const { return (registers & busy_) != 0; }

  // The latest of the registers, or `now` if all are ready.
  Wait wait_for(std::uint64_t registers, Cycle now) {
    Wait wait{now};
    for (std::uint64_t left = registers & busy_; left != 0; left &= left - 1) {
      const int index = std::countr_zero(left);
      if (ready_[index] <= now) {
        busy_ &= ~(std::uint64_t{1} << index);
      } else if (ready_[index] > wait.until) {
        wait = {ready_[index], cause_[index]};
      }
    }
    return wait;
  }

  // False only if the block keeps the timing that was found for it at decoding.
  bool delays(const Block& block, Cycle start) {
    if (wait_for(block.uses, start).until == start) return false;
    std::uint64_t unseen = block.uses & busy_;
    Cycle turn = start;
    for (const Op* op = block.first; unseen != 0; turn = start + op++->issue + 1) {
      for (std::uint64_t left = op->uses & unseen; left != 0; left &= left - 1) {
        if (ready_[std::countr_zero(left)] > turn) return true;
      }
      unseen &= ~op->uses;
    }
    return false;
  }

  // An op that takes its usual latency.
  void issue(const Op& op, Cycle now) {
    if (op.latency == 1) return;
    const Cycle ready = now + op.latency;
    produce(op.destination, ready, op.reading != 0 ? Stall::load_use : Stall::execute);
    if ((op.uses & 1U << divider) != 0) set(divider, ready, Stall::execute);
  }

  void produce(unsigned destination, Cycle ready, Stall cause) {
    if (destination != 0) set(destination, ready, cause);
  }

  // A load whose line `arrives` then, perhaps `unknown | token`, and which cannot beat a hit.
  void load(unsigned destination, Cycle arrives, Cycle as_a_hit) {
    earliest_[destination] = as_a_hit;
    produce(destination, std::max(arrives, as_a_hit),
            arrives > as_a_hit ? Stall::data_miss : Stall::load_use);
  }

  void line_arrived(std::uint32_t token, Cycle cycle) {
    for (std::uint64_t left = busy_; left != 0; left &= left - 1) {
      const int index = std::countr_zero(left);
      if (ready_[index] == (unknown | token)) ready_[index] = std::max(cycle, earliest_[index]);
    }
  }

 private:
  void set(unsigned index, Cycle ready, Stall cause) {
    busy_ |= std::uint64_t{1} << index;
    ready_[index] = ready;
    cause_[index] = cause;
  }

  std::uint64_t busy_ = 0;
  std::array<Cycle, 64> ready_{};
  std::array<Stall, 64> cause_{};
  std::array<Cycle, 64> earliest_{};
};

// Times ops from `start` as if every access hit and every earlier result were ready, leaving their
// results on `board`. Returns the cycle after the last. `issued(op, cycle)` hears of each.
template <class Ops, class Issued>
Cycle time_hits(Ops&& ops, Cycle start, Scoreboard& board, Tally& tally, Issued issued) {
  Cycle now = start;
  for (auto& op : ops) {
    const Scoreboard::Wait wait = board.wait_for(op.uses, now);
    (wait.cause == Stall::load_use ? tally.load_use_stalls : tally.execute_stalls) +=
        wait.until - now;
    now = wait.until;
    issued(op, now);
    board.issue(op, now++);
    ++tally.instructions;
    if (op.size != 0) ++(op.reading != 0 ? tally.reads : tally.writes);
  }
  return now;
}

}  // namespace farside
