// Decides when a run stops, in the same way on both engines.
//
// Nodes report changes of state. A node's change to `running` is always caused by a request from a
// node that is still `running`, so the run is over exactly when no node is. The order to stop takes
// `control_latency` each way, and every node's counters freeze when it arrives.
#pragma once

#include "components/node/report.h"

namespace farside {

class Monitor {
 public:
  static constexpr Picoseconds control_latency = 1'000'000;

  explicit Monitor(NodeId nodes) : running_(nodes) {}

  // True once, when the run must stop.
  bool must_stop(NodeState from, NodeState to) {
    running_ += (to == NodeState::running ? 1 : 0) - (from == NodeState::running ? 1 : 0);
    if (stopping_) return false;
    stopping_ = running_ == 0 || to == NodeState::failed || to == NodeState::at_limit;
    return stopping_;
  }

 private:
  NodeId running_;
  bool stopping_ = false;
};

}  // namespace farside
