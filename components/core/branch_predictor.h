// Two-bit counters for branches, a target buffer for indirect jumps, and a return stack. A branch
// with no history is predicted taken if it goes backward. Direct jumps cost nothing.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "components/base/params.h"
#include "components/core/block.h"

namespace farside {

// The defaults are CVA6's.
struct PredictorParams : Params {
  std::uint64_t counters = count("core.branch.counters", "128", {1, 1 << 20, true},
                                 "Two-bit counters, indexed by pc", if_timed);
  std::uint64_t targets = count("core.branch.targets", "32", {1, 1 << 16, true},
                                "Remembered targets of indirect jumps", if_timed);
  std::uint64_t returns =
      count("core.branch.returns", "2", {1, 1024, true}, "Depth of the return stack", if_timed);
  Cycle penalty =
      cycles("core.branch.penalty", "5", {0, 1000}, "Lost to a misprediction", if_timed);
};

class BranchPredictor {
 public:
  explicit BranchPredictor(const PredictorParams& params)
      : counters_(params.counters, Counter::unused),
        counter_mask_(params.counters - 1),
        targets_(params.targets),
        returns_(params.returns) {}

  // Trains on the branch that ends `block`, and says whether it was mispredicted.
  bool branch(const Block& block, bool taken) {
    Counter& counter = counters_[slot_of(block) & counter_mask_];
    auto state = static_cast<unsigned>(counter);
    if (counter == Counter::unused) [[unlikely]] {
      state = block.backward ? 2 : 1;
    }
    counter = static_cast<Counter>(taken ? std::min(state + 1, 3U) : std::max(state, 1U) - 1);
    return (state >= 2) != taken;
  }

  // The same for any kind of jump.
  bool jump(const Block& block, Address target) {
    Address predicted = target;
    if (block.exit == isa::Kind::function_return) {
      predicted = std::exchange(returns_[depth_-- & (returns_.size() - 1)], 0);
    } else if (block.exit >= isa::Kind::indirect_jump) {
      predicted = std::exchange(targets_[slot_of(block) & (targets_.size() - 1)], target);
    }
    if (block.exit == isa::Kind::call || block.exit == isa::Kind::indirect_call) {
      returns_[++depth_ & (returns_.size() - 1)] = block.end;
    }
    return predicted != target;
  }

 private:
  enum class Counter : std::uint8_t { unused = 4 };  // Otherwise 0 to 3, and taken from 2.

  static std::uint64_t slot_of(const Block& block) { return (block.end - block.exit_length) / 2; }

  std::vector<Counter> counters_;
  std::uint64_t counter_mask_;
  std::vector<Address> targets_;
  std::vector<Address> returns_;
  std::uint64_t depth_ = 0;
};

}  // namespace farside
