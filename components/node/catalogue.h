// Farside's own models, and through them every parameter and statistic that it declares.
#pragma once

#include <vector>

#include "components/node/node.h"
#include "network/builtin_network.h"

namespace farside {

// Which model stands behind each port. The engines act on it; no model does.
struct ModelChoice : Params {
  enum class Model : std::uint8_t { builtin, reference };

  Model memory = choice<Model>("memory.model", {"builtin", "memhierarchy"},
                               "Below the L1s. On SST the default is memhierarchy");
  Model network =
      choice<Model>("network.model", {"builtin", "merlin"}, "On SST the default is merlin");
};

NodeParts builtin_parts(Config& config);

// A whole cluster of builtin parts. Building one resolves every key.
struct ClusterSettings : Params {
  ChosenKeys chosen = nested<ChosenKeys>();
  ModelChoice models = nested<ModelChoice>();
  BuiltinNetwork::Settings network = nested<BuiltinNetwork::Settings>();
  Node::Settings node = nested<Node::Settings>();
  NodeParts parts = builtin_parts(config());
};

std::vector<Statistic> all_statistics();

}  // namespace farside
