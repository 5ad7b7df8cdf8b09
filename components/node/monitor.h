// Decides when a run stops, and when fast-forwarding ends, in the same way on both engines.
//
// Nodes report changes of state. A node's change to `running` is always caused by a request from a
// node that is still `running`, so the run is over exactly when no node is. The order to stop takes
// control_latency() each way, and every node's counters freeze when it arrives.
#pragma once

#include <utility>

#include "components/node/report.h"

namespace farside {

class Monitor {
 public:
  // Of the link to each node. It is short when it must carry the order to begin timing.
  static constexpr Picoseconds control_latency(bool fast_forward) {
    return fast_forward ? 10'000 : 1'000'000;
  }

  explicit Monitor(NodeId nodes) : running_(nodes) {}

  // True once, when the run must stop.
  bool must_stop(NodeState from, NodeState to) {
    running_ += (to == NodeState::running ? 1 : 0) - (from == NodeState::running ? 1 : 0);
    if (stopping_) return false;
    stopping_ = running_ == 0 || to == NodeState::failed || to == NodeState::at_limit;
    return stopping_;
  }

  // True once, when every node must begin timing.
  bool must_begin_timing() { return !std::exchange(timing_, true); }

 private:
  NodeId running_;
  bool stopping_ = false;
  bool timing_ = false;
};

}  // namespace farside
