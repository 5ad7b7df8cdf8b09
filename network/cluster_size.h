#pragma once

#include "components/base/params.h"

namespace farside {

inline constexpr NodeId max_nodes = 16384;

struct ClusterSize : Params {
  NodeId nodes = static_cast<NodeId>(count("nodes", "1", {1, max_nodes}, "Nodes in the cluster"));
};

}  // namespace farside
