#include "network/builtin_network.h"

#include <algorithm>

namespace farside {

BuiltinNetwork::BuiltinNetwork(const Settings& settings, Receiver& receiver)
    : link_(settings.link),
      flit_time_(link_.flit_time()),
      link_latency_(settings.link_latency),
      to_crossbar_(flit_time_ + link_latency_ + settings.router_latency),
      hop_ticks_(to_crossbar_ / flit_time_ + 1),
      topology_(make_mesh(settings.nodes, settings.shape)),
      ports_(topology_->ports()),
      receiver_(receiver),
      host_link_free_(settings.nodes),
      port_free_(std::size_t{topology_->routers()} * ports_) {}

void BuiltinNetwork::inject(PacketPtr packet, Picoseconds departure) {
  const auto flits = static_cast<std::uint16_t>(link_.flits(*packet));
  Picoseconds& link_free = host_link_free_[packet->source];
  const Picoseconds start = std::max(departure, link_free);
  link_free = start + flits * flit_time_;
  const std::uint32_t router = topology_->router_of(packet->source);
  const auto destination = static_cast<std::uint16_t>(packet->destination);
  entering_.push((start + to_crossbar_) / flit_time_ + 1,
                 {packet.release(), router, destination, flits});
}

void BuiltinNetwork::step() {
  const std::uint64_t tick = std::min(entering_.next(), moving_.next());
  if (moving_.next() == tick) {
    for (const Hop& hop : moving_.take()) forward(hop, tick);
  }
  if (entering_.next() == tick) {
    // Engines inject from different nodes in different orders. A node enters once a tick at most.
    std::vector<Hop>& hops = entering_.take();
    std::ranges::sort(hops, {}, [](const Hop& hop) { return hop.packet->source; });
    for (const Hop& hop : hops) forward(hop, tick);
  }
}

void BuiltinNetwork::forward(Hop hop, std::uint64_t tick) {
  const Topology::Step step = topology_->route(hop.router, hop.destination);
  std::uint64_t& port_free = port_free_[std::size_t{hop.router} * ports_ + step.port];
  const std::uint64_t start = std::max(tick, port_free);
  port_free = start + hop.flits;
  if (step.next_router == Topology::host) {
    receiver_.deliver(PacketPtr{hop.packet}, port_free * flit_time_ + link_latency_);
    return;
  }
  hop.router = step.next_router;
  moving_.push(start + hop_ticks_, hop);
}

}  // namespace farside
