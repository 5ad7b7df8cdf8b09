#include "components/embedded/engine.h"

#include "components/base/host_memory.h"
#include "components/node/link_file.h"

namespace farside {

EmbeddedEngine::EmbeddedEngine(const ClusterSettings& settings, NodeId count)
    : out_(settings.node.process.out),
      clock_(settings.node.core_clock),
      control_round_trip_(
          clock_.cycle_at(2 * Monitor::control_latency(settings.node.fast_forward))),
      monitor_(count),
      network_(settings.network, *this) {
  NodeHost& host = *this;
  NetworkPort& port = *this;
  for (NodeId id = 0; id < count; ++id) {
    nodes_.push_back(std::make_unique<Node>(id, settings.node, settings.parts, host, port));
    HostMemory::admit_node(count);
  }
}

void EmbeddedEngine::state_changed(NodeState from, NodeState to) {
  if (monitor_.must_stop(from, to)) stop_ = now_ + control_round_trip_;
}

void EmbeddedEngine::began_timing() {
  if (monitor_.must_begin_timing()) begin_timing_ = now_ + control_round_trip_;
}

void EmbeddedEngine::deliver(PacketPtr packet, Picoseconds arrival) {
  const NodeId node = packet->destination;
  visits_.push(clock_.cycle_at(arrival), {node, packet.release()});
}

std::vector<NodeReport> EmbeddedEngine::run(const volatile std::sig_atomic_t& interrupted) {
  for (const auto& node : nodes_) node->start();
  while (interrupted == 0) {
    while (network_.next_time() != never &&
           (visits_.next() == never || network_.next_time() <= clock_.time_of(visits_.next()))) {
      network_.step();
    }
    now_ = visits_.next();
    if (now_ >= stop_) break;
    if (now_ >= begin_timing_) [[unlikely]] {
      for (const auto& node : nodes_) node->begin_timing();
      begin_timing_ = never;
    }
    const std::vector<Visit>& visits = visits_.take();
    for (const Visit& visit : visits) {
      if (visit.packet != nullptr) nodes_[visit.node]->receive(PacketPtr{visit.packet}, now_, now_);
    }
    for (const Visit& visit : visits) {
      if (visit.packet == nullptr) nodes_[visit.node]->activate(now_);
    }
  }
  write_links(out_, network_);
  std::vector<NodeReport> reports;
  reports.reserve(nodes_.size());
  for (const auto& node : nodes_) reports.push_back(node->finish());
  return reports;
}

}  // namespace farside
