// How a run ended, worked out from the nodes' final reports alone.
#pragma once

#include <string>
#include <vector>

#include "components/node/report.h"

namespace farside {

struct Verdict {
  struct Located {
    NodeId node;
    Finding finding;
  };

  std::string status;  // ok, failed, deadlock, limit or interrupted.
  Cycle cycles = 0;
  std::vector<Located> failures;  // The earliest first.
  std::vector<Located> threads;   // Those alive at the end, unless a fault ended it.
  std::string message;            // Empty if all is well.
};

Verdict judge(const std::vector<NodeReport>& reports);

}  // namespace farside
