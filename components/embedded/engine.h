// The embedded engine: a serial driver for the builtin models, with no SST.
#pragma once

#include <csignal>
#include <memory>
#include <vector>

#include "components/node/catalogue.h"
#include "components/node/monitor.h"

namespace farside {

class EmbeddedEngine final : private NodeHost,
                             private NetworkPort,
                             private BuiltinNetwork::Receiver {
 public:
  // Builds the first `count` nodes; one is enough to check a configuration. Throws InputError.
  EmbeddedEngine(const ClusterSettings& settings, NodeId count);

  const Topology& topology() const { return network_.topology(); }

  // Returns early once `interrupted` is set.
  std::vector<NodeReport> run(const volatile std::sig_atomic_t& interrupted);

 private:
  struct Visit {
    NodeId node;
    Packet* packet;  // Owned by the engine. Null for an activation.
  };

  void activate_at(NodeId node, Cycle cycle) override { visits_.push(cycle, {node, nullptr}); }
  void state_changed(NodeState from, NodeState to) override;
  void began_timing() override;
  void send(PacketPtr packet, Picoseconds departure) override {
    network_.inject(std::move(packet), departure);
  }
  void deliver(PacketPtr packet, Picoseconds arrival) override;

  std::string out_;
  Clock clock_;
  Cycle control_round_trip_;
  Monitor monitor_;
  BuiltinNetwork network_;
  std::vector<std::unique_ptr<Node>> nodes_;
  TimingWheel<Visit> visits_;
  Cycle now_ = 0;
  Cycle begin_timing_ = never;
  Cycle stop_ = never;
};

}  // namespace farside
